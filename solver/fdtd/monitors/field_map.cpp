#include "kernels/core/host_limits.hpp"
#include "kernels/core/philox.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/phasor_picture.hpp"
#include "solver/output/files.hpp"
#include "solver/output/frame_file.hpp"
#include "solver/output/xdmf.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::fdtd {
namespace {

/// The DFT request of a map. The convergence of a large map is judged by points that are scattered evenly
/// over it.
SpectrumRequest request_map(const Spectrum& spectrum, const std::vector<const Component*>& components,
                            const Window& window, const Space& space) {
  constexpr std::int64_t most_judged = 1024;
  const std::int64_t values = std::ssize(components) * window.points.cells();
  const std::int64_t judged = std::min(values, most_judged);
  std::vector<Gauge> gauges;
  for (int i = 0; i < judged; ++i) {
    const auto scatter = static_cast<std::int64_t>(uniform_noise(1, i, 0) * static_cast<double>(values - 1));
    const std::int64_t index = (i * values + scatter) / judged;
    gauges.push_back({{index, gauge_weight(*components[index / window.points.cells()], space)}});
  }
  SpectrumRequest request = spectrum.request(gauges);
  request.components = components;
  request.window = window;
  return request;
}

MonitorPlan<WaveModel> read_field_map(Value& monitor, Study& study, Diagnostics& diagnostics) {
  for (const char* corner : {"min", "max"}) {
    if (monitor[corner]) static_cast<void>(study.space().mesh().point_within(monitor[corner]));
  }
  const std::string name = monitor["name"].text();
  if (name.find(':') != std::string::npos)
    monitor["name"].fail("cannot hold a ':', which XDMF takes for the end of a file's name");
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
    const Quantity& quantity = fields.emplace_back(study.spec.fields[field]);
    format.fields.insert(format.fields.end(),
                         {{quantity.name + "_re", quantity.unit}, {quantity.name + "_im", quantity.unit}});
  }
  const SpectrumRequest request = request_map(spectrum, components, window, study.space());
  const double size = static_cast<double>(format.frame_bytes()) * static_cast<double>(spectrum.size());
  // A sink may keep the whole map in memory, and one frequency passes through the host on its way there.
  if (size + static_cast<double>(format.frame_bytes()) > free_host_bytes() * study.machines) {
    monitor.fail(
        "does not fit into this machine's memory; give it a smaller window, or fewer frequencies or fields");
  }
  const int index = study.main.recording.add_spectrum(request, study.space().grid);
  const Quantity axis{"frequency", study.spec.unit("Hz")};

  MonitorPlan<WaveModel> plan = concluded<WaveModel>({}, [=, &study](WaveModel& model) {
    Findings findings = spectrum.begin_findings(model, {index});
    const auto phasors = std::make_shared<MapPhasors>(spectrum, index, format.precision, model);
    findings.files = {{name + ".xdmf", [=](const auto& path) {
                         write_whole_text(path, xdmf_volume(format, spectrum.size(), name + ".h5"));
                       }}};
    if (pictures::can_draw()) {
      findings.files.push_back(
          {name + ".png", [figure = phasor_picture(name, study, model, window, fields, spectrum.frequencies(),
                                                   *phasors)](const auto& path) { draw(figure, path); }});
    }
    findings.planes = {name + ".h5", format, axis, spectrum.frequencies().values,
                       [phasors](std::size_t frequency) { return phasors->at(frequency); }};
    return findings;
  });
  plan.other_suffixes = {".h5", ".xdmf"};
  plan.bytes = size;
  return plan;
}

}  // namespace

WaveMonitorKind field_map_kind() {
  using namespace schema;
  return {variant("field-map",
                  box_keys(Key::Presence::optional) +
                      Keys{optional("fields", component_list(),
                                    "The fields to map; by default, ez in TM and hz in TE.")} +
                      frequencies_keys(),
                  "Records the fields' phasors (a running DFT) in a window, by default the whole grid."),
          read_field_map};
}

}  // namespace stencilsim::fdtd
