#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/fdtd/materials/palette.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/surface.hpp"

namespace stencilsim::fdtd {
namespace {

/// The reference run of a monitor, made only if no other monitor has asked for the same one.
Reference& reference_for(const Value& monitor, const Section& input, Study& study) {
  const Space& space = study.space();
  const Value& geometry = monitor["reference"];
  const int index = std::min(static_cast<int>(input.position), space.mesh().axes[input.normal].cells - 1);
  const std::string key = geometry ? to_yaml(geometry) : fmt::format("{} {}", input.normal, index);
  Space other = space;
  other.materials = geometry ? study.reference_maps.at(key) : space.materials.extruded(input.normal, index);
  for (std::size_t s = 0; s < study.main.sources.size(); ++s) {
    const auto differs = [&](const YeePoint& point) {
      return !space.medium(point).resembles(other.medium(point));
    };
    if (std::ranges::any_of(study.main.sources[s].points(), differs)) {
      monitor.fail(fmt::format("has a reference in which the material at sources.{} differs, so the source "
                               "would not send the same wave. {}",
                               s,
                               geometry ? "Make the two geometries agree there"
                                        : "Move the input nearer to the source, or give a reference"));
    }
  }
  return study.references.try_emplace(key, Reference{{other, study.main.sources}}).first->second;
}

Surface::Phasors operator-(Surface::Phasors total, const Surface::Phasors& incident) {
  for (std::size_t i = 0; i < total.main.size(); ++i) {
    total.main[i] -= incident.main[i];
    total.partner[i] -= incident.partner[i];
  }
  return total;
}

/// Stores each field's phasors at all frequencies as one list.
void serialize_phasors(const Archive& archive, std::vector<Surface::Phasors>& phasors) {
  for (const auto& [name, field] :
       {std::pair{"main", &Surface::Phasors::main}, {"partner", &Surface::Phasors::partner}}) {
    std::vector<std::complex<double>> all;
    for (const Surface::Phasors& one : phasors)
      all.insert(all.end(), (one.*field).begin(), (one.*field).end());
    archive.serialize(name, all);
    const std::ptrdiff_t length = std::ssize(all) / std::ssize(phasors);
    for (std::ptrdiff_t f = 0; f < std::ssize(phasors); ++f)
      (phasors[f].*field).assign(all.begin() + f * length, all.begin() + (f + 1) * length);
  }
}

MonitorPlan<WaveModel> read_transmission(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Section entrance = read_section(monitor["input"], study.space().mesh());
  const Surface input(entrance, study.space());
  const Surface output(read_section(monitor["output"], study.space().mesh()), study.space());
  input.check(monitor["input"], study, diagnostics);
  output.check(monitor["output"], study, diagnostics);
  const Spectrum spectrum(monitor, study, diagnostics);

  const auto incident = std::make_shared<std::vector<Surface::Phasors>>(spectrum.size());
  Reference& reference = reference_for(monitor, entrance, study);
  const auto read = [=, request = input.record(spectrum, reference.setup)](WaveModel& model) {
    *incident = input.phasors(spectrum, request, model);
    return spectrum.begin_findings(model, {request}, "the reference run");
  };
  reference.readers.push_back({read, [=](const Archive& archive) { serialize_phasors(archive, *incident); }});

  const std::vector requests{input.record(spectrum, study.main), output.record(spectrum, study.main)};
  study.main.recording.set_incident(requests[1], requests[0]);
  const ChartAxis shares{.columns = {"transmission", "reflection"},
                         .label = "fraction of the incident power"};
  return concluded<WaveModel>(
             spectrum.frequencies().columns(shares.columns),
             [=](WaveModel& model) {
               Findings findings = spectrum.begin_findings(model, requests);
               const std::vector<Surface::Phasors> entering = input.phasors(spectrum, requests[0], model);
               const std::vector<Surface::Phasors> leaving = output.phasors(spectrum, requests[1], model);
               for (std::size_t f = 0; f < spectrum.size(); ++f) {
                 const double power = input.power(incident->at(f));
                 spectrum.frequencies().add_row(
                     f,
                     {std::abs(output.power(leaving[f]) / power),
                      std::abs(input.power(entering[f] - incident->at(f)) / power)},
                     findings.rows);
               }
               return findings;
             })
      .with_rows(static_cast<double>(spectrum.size()))
      .shown_as({Chart::Kind::spectrum, spectrum.frequencies().axis(study.spec), {shares}});
}

}  // namespace

WaveMonitorKind transmission_kind() {
  using namespace schema;
  const Keys own{
      required("input", record(section_keys()), "The line through which the wave comes, as {from, to}."),
      required("output", record(section_keys()), "The line through which the wave leaves, as {from, to}."),
      optional("reference", geometry_type(),
               "The geometry of the reference run; by default, the cross-section at input, continued.")};
  return {variant("transmission", own + frequencies_keys(),
                  "Measures the transmitted and reflected power, over that of a reference run."),
          read_transmission};
}

}  // namespace stencilsim::fdtd
