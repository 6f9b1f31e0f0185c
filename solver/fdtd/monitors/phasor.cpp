#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::fdtd {
namespace {

MonitorPlan<WaveModel> read_phasor(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Space& space = study.space();
  const Point position = read_monitor_position(monitor, study, diagnostics);
  if (!monitor["field"]) monitor.assume("field", std::string(space.main().name));
  const Component* component =
      output_field(space, fields_named(monitor["field"], study.spec).front()).component;
  const Spectrum spectrum(monitor, study, diagnostics);
  SpectrumRequest asked = spectrum.request({{{0, gauge_weight(*component, space)}}});
  asked.channels = {study.main.recording.channel_at(*component, position, space.grid)};
  const int request = study.main.recording.add_spectrum(std::move(asked), space.grid);

  const std::vector<std::string> columns{"intensity", "phase"};
  const auto measure = [=](WaveModel& model) {
    Measurands::Table table;
    for (const Amplitude& phasor : spectrum.phasors(request, *component, model))
      table.push_back({power_of(phasor), degrees_of(phasor)});
    return table;
  };
  study.measurands[monitor["name"].text()] = {{request}, columns, measure};
  const auto conclude = [=](WaveModel& model) {
    Findings findings = spectrum.begin_findings(model, {request});
    for (std::size_t f = 0; const std::vector<Observable>& row : measure(model))
      spectrum.frequencies().add_row(f++, {row[0].value, row[1].value}, findings.rows);
    return findings;
  };
  const ChartAxis intensity{{"intensity"}, study.spec.unit(component->is_electric ? "V²/m²" : "A²/m²")};
  return concluded<WaveModel>(spectrum.frequencies().columns(columns), conclude)
      .with_rows(static_cast<double>(spectrum.size()))
      .shown_as(
          {Chart::Kind::spectrum, spectrum.frequencies().axis(study.spec), {intensity, {{"phase"}, "°"}}});
}

}  // namespace

WaveMonitorKind phasor_kind() {
  using namespace schema;
  const Keys own{
      required("position", point(), "The point at which the field is read."),
      optional("field", choice(component_names()), "The field to read; by default, ez in TM and hz in TE.")};
  return {
      variant("phasor", own + frequencies_keys(), "Measures a field's squared modulus and phase at a point."),
      read_phasor};
}

}  // namespace stencilsim::fdtd
