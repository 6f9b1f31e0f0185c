#include "solver/fdtd/study_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/materials/palette.hpp"
#include "solver/fdtd/materials/transparent.hpp"
#include "solver/fdtd/media/lost_shapes.hpp"
#include "solver/fdtd/sources/line_wave.hpp"
#include "solver/fdtd/space/corrections.hpp"
#include "solver/fdtd/space/crystal_limits.hpp"
#include "solver/fdtd/space/kerr_limits.hpp"

namespace stencilsim::fdtd {
namespace {

/// With fewer cells, numerical dispersion makes waves more than about 2 % too slow.
constexpr double enough_cells_per_wavelength = 8;

OutputSpec output_spec_of(const Value& root, const Space& space) {
  const bool is_si = root["units"].is("si");
  OutputSpec spec{.mesh = space.mesh(),
                  .timeline = space.clock.timeline(),
                  .precision = read_precision(root),
                  .offset = offset_of(space.main().lattice[0]),
                  .setup = {"epsilon", "1"},
                  .length_unit = is_si ? "m" : "1",
                  .time_unit = is_si ? "s" : "1",
                  .has_waves = true};
  // Imaginary parts are listed with `bloch: [0, 0]` too, so that a sweep may pass through it.
  const bool has_bloch = root["bloch"] || std::ranges::any_of(root["sources"].items(), sets_bloch);
  for (const char* suffix : has_bloch ? std::vector{"", "_im"} : std::vector{""}) {
    for (const Component& component : space.polarization->components) {
      const char* si_unit = component.is_electric ? "V/m" : "A/m";
      spec.fields.push_back({std::string(component.name) + suffix, is_si ? si_unit : "1"});
    }
  }
  return spec;
}

/// The case's geometry under the key "", and each `reference` of a monitor under its text.
std::map<std::string, Scene> read_scenes(const Value& root, Palette& palette, const Mesh& mesh,
                                         Diagnostics& diagnostics) {
  std::map<std::string, Scene> scenes;
  bool complete = diagnostics.attempt(
      [&] { scenes.emplace("", palette.read_scene(root["geometry"], mesh, diagnostics)); });
  for (const Value& monitor : root["monitors"].items()) {
    if (monitor.kind() == Value::Kind::failed || !monitor["type"].is("transmission")) continue;
    complete &= diagnostics.attempt([&] {
      if (const Value& reference = monitor["reference"])
        scenes.emplace(to_yaml(reference), palette.read_scene(reference, mesh, diagnostics));
    });
  }
  if (!complete) throw AlreadyReported();
  return scenes;
}

/// Positions need no materials, and so their errors can be reported beside the materials'.
void check_positions(const Value& root, const Mesh& mesh, Diagnostics& diagnostics) {
  for (const char* list : {"sources", "monitors"}) {
    diagnostics.attempt([&] {
      for (const Value& item : root[list].items()) {
        diagnostics.attempt([&] {
          for (const Value& key : item.items()) {
            if ((key.key() == "position" || key.key() == "from" || key.key() == "to") && key)
              static_cast<void>(mesh.point_within(key));
          }
        });
      }
    });
  }
}

bool has_hard_source(const Value& sources) {
  bool found = false;
  for (const Value& source : sources.items()) {
    // A source's errors are reported when it is read.
    Diagnostics().attempt([&] { found |= source["type"].is("point") && source["hard"].flag(); });
  }
  return found;
}

std::map<std::string, Value> find_monitors(const Value& monitors, const std::string& type) {
  std::map<std::string, Value> found;
  for (const Value& monitor : monitors.items()) {
    // A monitor's errors have been reported.
    Diagnostics().attempt([&] {
      if (monitor["type"].is(type)) found.emplace(monitor["name"] ? monitor["name"].text() : type, monitor);
    });
  }
  return found;
}

void note_skin_depths(const std::vector<Material>& given, const MaterialMap& map, Diagnostics& diagnostics) {
  for (Label label = 0; label < given.size(); ++label) {
    if (given[label].is_perfect_conductor) continue;
    const std::string& name = given[label].name;
    if (map.materials()[label].is_perfect_conductor) {
      diagnostics.note(fmt::format(
          "materials.{} has a skin depth far below the spacing, so it acts as pec and absorbs nothing",
          name));
    } else if (map.is_metal(label) && map.fills_a_cell(label)) {
      diagnostics.note(fmt::format("materials.{} has a skin depth near or below the spacing, so the power "
                                   "that it absorbs is only rough",
                                   name));
    }
  }
}

}  // namespace

Study read_study(Value& root, const DeviceSource& device, Diagnostics& diagnostics) {
  const Vacuum vacuum = root["units"].is("si") ? si_vacuum : Vacuum{};
  const YeeGrid grid = read_yee_grid(root, diagnostics);
  check_positions(root, grid.mesh, diagnostics);
  Band band = read_case_band(root, vacuum, grid.mesh);
  Palette palette(root, vacuum, diagnostics);
  std::map<std::string, Scene> scenes = read_scenes(root, palette, grid.mesh, diagnostics);
  std::optional<DesignRegion> design;
  if (root["design"]) design.emplace(root["design"], grid, palette, scenes.at(""));
  if (std::ranges::any_of(palette.used(), &Material::states_chi3)) {
    band.high = std::max(band.high, third_harmonic_of_sources(root, vacuum, grid.mesh));
    // Most Kerr effects change a field by less than a thousand roundings of float32.
    if (!root["precision"].is_given()) root.assume("precision", "float64");
  }

  const Polarization* polarization = root["polarization"].is("tm") ? &tm_polarization : &te_polarization;
  const DeviceOptions hardware = device.options();
  const Team& team = hardware.ranks();
  // A large grid that could never be run is refused before its geometry is worked out. A smaller one's is
  // worked out while a GPU starts.
  constexpr std::int64_t large_cells = 1 << 24;
  if (const Extent stored = BlochLayout(grid).extent(); stored.cells() > large_cells)
    device().place_fields(grid.mesh.describe(),
                          least_field_bytes(stored, read_precision(root)) / team.size());
  // All runs of a case take the same steps, and have the same absorber.
  const MediaOptions options{polarization,
                             vacuum,
                             band,
                             root["smoothing"].flag(),
                             hardware.threads,
                             !find_monitors(root["monitors"], "absorption").empty()};
  const std::vector<Material> materials = with_far_poles_reduced(palette.used(), band, grid.mesh, vacuum);
  std::map<std::string, MaterialMap> maps;
  std::vector<MaterialMap> all_maps;
  StepLimits limits;
  for (const auto& [key, scene] : scenes) {
    const MaterialMap& map = all_maps.emplace_back(scene, materials, grid, options);
    limits = {std::min(limits.stable, map.step_limit()),
              std::min(limits.accurate, map.accurate_step_limit())};
    warn_of_lost_shapes(scene, map, diagnostics);
    maps.emplace(key, map);
  }
  if (design) {
    design->settle_on(maps.at(""));
    all_maps.push_back(design->uneven_materials());
    maps.at("") = design->materials_at(design->initial());
  }
  const Clock clock = read_clock(root["time"], limits, diagnostics);
  const auto absorber_on = [&](const YeeGrid& its_grid) {
    return Absorber({its_grid, options, all_maps, clock.step, has_hard_source(root["sources"])});
  };
  Space space{vacuum, band, polarization, grid, maps.extract("").mapped(), clock, absorber_on(grid)};
  check_crystal_limits(root, space, diagnostics);
  // A wave's angle needs the materials to give a Bloch vector, and the absorber depends on that.
  if (const std::optional<Bloch> bloch = bloch_of_line_waves(root, space)) {
    space.grid.bloch = *bloch;
    space.absorber = absorber_on(space.grid);
  }
  check_kerr_limits(root, space, diagnostics);
  note_skin_depths(materials, space.materials, diagnostics);

  std::vector<Source> sources = read_sources(root["sources"], space, diagnostics);
  // Monitors would only repeat a source's error.
  if (sources.size() < root["sources"].items().size()) throw AlreadyReported();
  Study study{{space, std::move(sources)}, output_spec_of(root, space), std::move(maps)};
  study.design = std::move(design);
  study.corrected_since_format_1 = corrected_since_format_1(space, palette.used());
  if (space.clock.decay > 0) study.spec.busy_until = study.main.busy_until();
  study.ports = find_monitors(root["monitors"], "port");
  study.machines = 1.0 * team.size() / team.on_this_machine();
  if (space.clock.decay > 0 && study.main.sources_end() >= space.clock.time_at(space.clock.steps)) {
    root["time"]["decay"].warn(diagnostics, "has no effect, since a source is on until the end");
  }
  return study;
}

std::optional<Resolution> worst_resolution(const Study& study) {
  const Space& space = study.space();
  double frequency = study.band ? study.band->high : 0;
  for (const Source& source : study.main.sources) {
    // With spectra, only their frequencies matter.
    frequency = std::max(frequency, study.band ? 0 : source.waveform.top_frequency);
  }
  const std::vector<Material>& materials = space.materials.materials();
  const Material* densest = nullptr;
  double highest_index = 0;
  const double spacing = std::max(space.mesh().x().spacing, space.mesh().y().spacing);
  for (Label label = 0; label < materials.size() && frequency > 0; ++label) {
    const Material& material = materials[label];
    const Medium medium = space.materials.densest(label);
    if (space.materials.is_metal(label) || !(medium.epsilon > 0)) continue;
    // In a metal with poles, this is the depth to which light enters.
    if (const double index = std::sqrt(std::abs(medium.permittivity(frequency, space.vacuum)) * material.mu);
        index > highest_index) {
      // A wave does not travel within a sheet.
      const bool is_coarse = frequency * index * spacing * enough_cells_per_wavelength > space.vacuum.speed;
      const bool is_designed = study.design && study.design->has_material(label);
      if (is_coarse && !is_designed && !space.materials.fills_a_cell(label)) continue;
      highest_index = index;
      densest = &material;
    }
  }
  if (densest == nullptr) return std::nullopt;
  return Resolution{space.vacuum.speed / (frequency * highest_index * spacing), spacing, frequency,
                    densest->name};
}

void check_resolution(const Value& grid, const Study& study, Diagnostics& diagnostics) {
  const std::optional<Resolution> worst = worst_resolution(study);
  if (!worst || worst->cells >= enough_cells_per_wavelength) return;
  grid.warn(diagnostics,
            fmt::format("has only {:.2g} cells per wavelength in {} at the frequency {}; at that "
                        "resolution waves are too slow. Use a spacing of {} or less",
                        worst->cells, in_quotes(worst->material),
                        frequency_in_words(worst->frequency, study.space().vacuum),
                        length_in_words(worst->spacing * worst->cells / 10, study.space().vacuum, 3)));
}

void check_material_ranges(const Study& study, Diagnostics& diagnostics) {
  if (study.main.sources.empty()) return;
  const auto frequency_of = [](const Source& source) { return source.waveform.frequency; };
  const auto [slowest, fastest] = std::ranges::minmax_element(study.main.sources, {}, frequency_of);
  const Interval used = study.band.value_or(Interval{frequency_of(*slowest), frequency_of(*fastest)});
  for (const Material& material : study.space().materials.materials())
    check_validity(material, used, study.space().vacuum, diagnostics);
}

}  // namespace stencilsim::fdtd
