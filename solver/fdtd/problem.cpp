#include "solver/fdtd/problem.hpp"

#include <fmt/format.h>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/design/design.hpp"
#include "solver/fdtd/materials/palette.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/space/sketch.hpp"
#include "solver/fdtd/study_reader.hpp"
#include "solver/output/prefixes.hpp"

namespace stencilsim::fdtd {
namespace {

std::vector<WaveMonitorKind> monitor_kinds() {
  return {probe_kind(),      energy_kind(),     resonances_kind(), flux_kind(),  transmission_kind(),
          scattering_kind(), far_field_kind(),  field_map_kind(),  port_kind(),  ldos_kind(),
          absorption_kind(), projection_kind(), modes_kind(),      phasor_kind()};
}

std::string describe_steps(const Study& study) {
  const Clock& clock = study.space().clock;
  const std::string& unit = study.spec.time_unit;
  const auto references = std::ssize(study.references);
  return fmt::format("{}; {}{} to t = {}{}", with_unit(clock.step, unit), clock.decay > 0 ? "at most " : "",
                     counted(clock.steps, "step"), with_unit(clock.time_at(clock.steps), unit),
                     references > 0 ? ", after " + counted(references, "reference run") : "");
}

std::string describe_resolution(const Study& study) {
  const std::optional<Resolution> worst = worst_resolution(study);
  if (!worst) return "there are no waves to resolve";
  return fmt::format("{:.1f} cells per wavelength in {} at the frequency {}", worst->cells,
                     in_quotes(worst->material), with_unit(worst->frequency, study.spec.unit("Hz")));
}

class WaveProblem final : public Problem {
 public:
  WaveProblem(Value& root, const DeviceSource& device, Diagnostics& diagnostics)
      : study_(read_study(root, device, diagnostics)),
        monitors_(read_monitors(root["monitors"], monitor_kinds(), study_, study_.spec, diagnostics)) {
    check_resolution(root["grid"], study_, diagnostics);
    check_material_ranges(study_, diagnostics);
    if (study_.design) search_ = read_design(root, study_, monitors_, diagnostics);
  }

  [[nodiscard]] const OutputSpec& output_spec() const override { return study_.spec; }

  [[nodiscard]] Simulation set_up(Device& device) const override {
    return with_monitors(make_model(study_.main, device), monitors_, output_spec());
  }

  [[nodiscard]] Search* search() const override { return search_.get(); }

  [[nodiscard]] std::optional<Extent> design_pixels() const override {
    return study_.design ? std::optional(study_.design->pixels().mesh.extent()) : std::nullopt;
  }

  [[nodiscard]] std::vector<ReferenceRun> reference_runs() const override {
    std::vector<ReferenceRun> runs;
    for (const auto& entry : study_.references) {
      const Reference& reference = entry.second;
      const auto serialize_results = [&](const Archive& archive) {
        for (std::size_t i = 0; i < reference.readers.size(); ++i)
          reference.readers[i].serialize_results(archive.part(std::to_string(i)));
      };
      runs.push_back(
          {[&](Device& device) { return set_up_reference(reference, device); }, serialize_results});
    }
    return runs;
  }

  [[nodiscard]] std::optional<std::string> corrected_since(std::int64_t format) const override {
    return format == 1 ? study_.corrected_since_format_1 : std::nullopt;
  }

  /// A perfect conductor shows as 0: an infinity would ruin a viewer's colour range.
  [[nodiscard]] std::function<float(int, int)> setup_values(int /*threads*/) const override {
    return [&space = study_.space()](int x, int y) {
      const Medium medium = space.materials.at(space.main(), x, y);
      return medium.material->is_perfect_conductor ? 0 : static_cast<float>(medium.epsilon);
    };
  }

  void sketch_materials(const Window& window, pictures::Sketch& sketch) const override {
    sketch_space(study_.space(), window, sketch);
  }

  [[nodiscard]] Estimate estimate(const Window& /*window*/, const Device& device) const override {
    const FieldBytes bytes = field_bytes(study_.main, output_spec().precision, device.options().threads);
    Estimate estimate{describe_steps(study_), describe_resolution(study_), bytes.all, bytes.state};
    if (const std::optional<Extent> pixels = design_pixels())
      estimate.facts.emplace_back("design", fmt::format("{} x {} pixels", pixels->width, pixels->height));
    return estimate;
  }

 private:
  [[nodiscard]] std::unique_ptr<WaveModel> make_model(const Setup& setup, Device& device) const {
    return std::make_unique<WaveModel>(setup, output_spec().precision, device);
  }

  [[nodiscard]] Simulation set_up_reference(const Reference& reference, Device& device) const {
    std::unique_ptr<WaveModel> model = make_model(reference.setup, device);
    Simulation simulation;
    for (const Reference::Reader& reader : reference.readers)
      simulation.monitors.push_back(concluded<WaveModel>({}, reader.read).attach({}, *model));
    simulation.model = std::move(model);
    return simulation;
  }

  Study study_;
  std::vector<MonitorPlan<WaveModel>> monitors_;
  std::shared_ptr<Search> search_;
};

}  // namespace

ModelKind model_kind() {
  using namespace schema;
  const Keys physics{with_default("units", choice({"si", "normalized"}), "si",
                                  "The system of units; normalized means c0 = eps0 = mu0 = 1."),
                     with_default("polarization", choice({"tm", "te"}), "tm",
                                  "The polarization: tm has ez, hx and hy; te has hz, ex and ey.")};
  Key precision = precision_key("float32");
  precision.help += " With chi3, the default is float64.";
  const Keys run{sources_key(), monitors_key(variants_of(monitor_kinds())),
                 design_key(),  snapshots_key(component_list()),
                 time_key(),    precision};
  return {variant("fdtd", physics + boundary_keys() + media_keys() + run,
                  "Electromagnetic waves, by the finite-difference time-domain method."),
          [](Value& root, const DeviceSource& device, Diagnostics& diagnostics) -> std::unique_ptr<Problem> {
            return std::make_unique<WaveProblem>(root, device, diagnostics);
          }};
}

}  // namespace stencilsim::fdtd
