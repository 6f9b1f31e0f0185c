#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/map_output.hpp"
#include "solver/fdtd/monitors/map_phasors.hpp"
#include "solver/fdtd/space/sketch.hpp"
#include "solver/run/sketches.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::fdtd {
namespace {

MonitorPlan<WaveModel> read_field_map(Value& monitor, Study& study, Diagnostics& diagnostics) {
  for (const char* corner : {"min", "max"}) {
    if (monitor[corner]) static_cast<void>(study.space().mesh().point_within(monitor[corner]));
  }
  Window window;
  FrameFormat format;
  std::tie(window, format) = read_window(monitor, study.spec, 1);
  const Spectrum spectrum(monitor, study, diagnostics);
  std::vector<const Component*> components;
  std::vector<Quantity> fields;
  for (const int field : read_fields(monitor, study.spec)) {
    const auto [component, part] = output_field(study.space(), field);
    if (part == Part::imaginary)
      monitor["fields"].fail(
          "cannot list an imaginary part: the map of a field holds its whole phasor, as _re and _im");
    components.push_back(component);
    fields.push_back(study.spec.fields[field]);
  }
  const MapOutput output(monitor, format, fields, spectrum.frequencies(), study);
  const int request = study.main.recording.add_spectrum(spectrum.request(components, window, study.space()),
                                                        study.space().grid);
  return output.plan([=, &study](WaveModel& model) {
    const auto phasors = std::make_shared<MapPhasors>(spectrum, request, format.precision, model);
    const auto sketch = [&](const Window& shown) {
      pictures::Sketch made = blank_sketch(study.spec, shown);
      sketch_space(study.space(), shown, made);
      return made;
    };
    return output.with_files(
        spectrum.begin_findings(model, {request}), model,
        {window, model.own_rows(), [phasors](std::size_t f) { return phasors->at(f); }, sketch});
  });
}

}  // namespace

WaveMonitorKind field_map_kind() {
  using namespace schema;
  return {variant("field-map",
                  box_keys(Key::Presence::optional) +
                      Keys{optional("fields", component_list(),
                                    "The fields to map, each with its whole phasor, and so none with _im; by "
                                    "default, ez in TM and hz in TE.")} +
                      frequencies_keys(),
                  "Records the fields' phasors (a running DFT) in a window, by default the whole grid."),
          read_field_map};
}

}  // namespace stencilsim::fdtd
