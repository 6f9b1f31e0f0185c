#include "kernels/core/host_limits.hpp"
#include "kernels/core/philox.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/phasor_picture.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"
#include "solver/output/files.hpp"
#include "solver/output/frame_file.hpp"
#include "solver/output/xdmf.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::fdtd {
namespace {

/// Lays phasors out as [component][real or imaginary][frequency][point in this rank's rows], in the file's
/// precision.
template <class Real>
std::vector<std::byte> arrange_phasors(const Spectrum& spectrum, int index, WaveModel& model) {
  const SpectrumRequest& request = model.setup().recording.spectra()[index];
  const std::size_t points = request.window.within(model.own_rows()).points.cells();
  const std::size_t part = spectrum.size() * points;
  const std::vector<std::complex<double>> source = spectrum.source_sums(model);
  std::vector<std::byte> bytes(2 * request.components.size() * part * sizeof(Real));
  auto* values = reinterpret_cast<Real*>(bytes.data());
  for (std::size_t f = 0; f < spectrum.size(); ++f) {
    const std::vector<std::complex<double>> sums = model.fields().fourier_sums(index, f);
    for (std::size_t c = 0; c < request.components.size(); ++c) {
      const std::complex<double> factor =
          spectrum.factor(*request.components[c], f, source[f], model.setup().space);
      for (std::size_t i = 0; i < points; ++i) {
        const std::complex<double> phasor = sums[c * points + i] * factor;
        values[2 * c * part + f * points + i] = static_cast<Real>(phasor.real());
        values[(2 * c + 1) * part + f * points + i] = static_cast<Real>(phasor.imag());
      }
    }
  }
  return bytes;
}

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
  for (const int field : read_fields(monitor, study.spec.fields)) {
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
  // At the end, the sums of one frequency pass through the host twice.
  const double sums = 2.0 * sizeof(Phasor) * static_cast<double>(request.size());
  if (size + sums > free_host_bytes() * study.machines) {
    monitor.fail(
        "does not fit into this machine's memory; give it a smaller window, or fewer frequencies or fields");
  }
  const int index = study.main.recording.add_spectrum(request, study.space().grid);
  const Quantity axis{"frequency", study.spec.unit("Hz")};

  MonitorPlan<WaveModel> plan = concluded<WaveModel>({}, [=, &study](WaveModel& model) {
    Findings findings = spectrum.begin_findings(model, {index});
    std::vector<std::byte> bytes = format.precision == Precision::float32
                                       ? arrange_phasors<float>(spectrum, index, model)
                                       : arrange_phasors<double>(spectrum, index, model);
    findings.files = {{name + ".xdmf", [=](const auto& path) {
                         write_whole_text(path, xdmf_volume(format, spectrum.size(), name + ".h5"));
                       }}};
    if (pictures::can_draw()) {
      const pictures::Figure figure =
          phasor_picture(name, study, model, window, fields, spectrum.frequencies(), bytes);
      findings.files.push_back({name + ".png", [=](const auto& path) { draw(figure, path); }});
    }
    findings.planes = {name + ".h5", format, axis, spectrum.frequencies().values, std::move(bytes)};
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
