#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/surface_reader.hpp"
#include "solver/fdtd/sources/layered_light.hpp"

namespace stencilsim::fdtd {
namespace {

Box widened(Box box, double cells) {
  for (Interval& side : box) side = {side.low - cells, side.high + cells};
  return box;
}

/// The box of node lines this many cells outside the TF/SF boundary, or inside it if negative.
Box beside(Box total_field, double cells, const Space& space) {
  for (Interval& side : total_field) side.high += space.polarization->is_tm() ? 0 : 1;
  return widened(total_field, cells);
}

void require_free_cells(const Value& monitor, const Illumination& light, const Space& space) {
  const Box& total_field = light.box;
  const Box outer = beside(total_field, 3, space);
  const Box inner = beside(total_field, -2, space);
  std::vector<YeePoint> points;
  bool is_free = true;
  for (int axis = 0; axis < 2; ++axis) {
    const YeeLine& line = space.grid.lines[axis];
    is_free = is_free && inner[axis].low < inner[axis].high && outer[axis].low >= 0 &&
              outer[axis].high <= line.axis.cells && line.depth(outer[axis].low) == 0 &&
              line.depth(outer[axis].high) == 0;
  }
  for (int cells = -2; is_free && cells <= 2; ++cells) {
    if (light.layered) {
      is_free = light.layered->stack.is_bare(widened(total_field, cells), space);
    } else {
      std::ranges::copy(Surface(beside(total_field, cells, space), space).points(space),
                        std::back_inserter(points));
    }
  }
  if (!is_free || !(light.layered || space.clear_medium(points))) {
    monitor.fail("needs four free cells on either side of the edge of the plane wave's box: no absorber, no "
                 "wall or periodic side, and no shape but the layers that its sides cross");
  }
}

/// Two surfaces, one in the scattered field outside the TF/SF boundary and one in the total field inside.
/// Lossy layers would absorb between them. The second is then the box itself and gives both powers, and the
/// first only tells when the scattered field has converged.
class PowerBalance {
 public:
  struct Powers {
    double scattered;
    double absorbed;
  };

  PowerBalance(const Illumination& light, const Space& space)
      : light_(light),
        outside_(beside(light.box, 2, space), space),
        inside_(has_lossy_layers() ? light.layered->asked : beside(light.box, -2, space), space) {}

  [[nodiscard]] const Surface& outside() const { return outside_; }
  [[nodiscard]] const Surface& inside() const { return inside_; }

  /// A sine lights the box at its own frequency alone.
  [[nodiscard]] Powers powers(const Surface::Phasors& outer, const Surface::Phasors& inner, double frequency,
                              bool is_lit, const Space& space) const {
    if (!has_lossy_layers()) return {outside_.power(outer), -inside_.power(inner)};
    if (!is_lit) return {inside_.power(inner), -inside_.power(inner)};
    // Some of the points from which the box is read hold the total field, and the rest the scattered one.
    const StackWave wave = *light_.layered->wave(frequency, space);
    const Surface::Phasors bare = SurfaceReader(inside_, space).phasors(wave, light_.amplitude);
    const Surface::Phasors scattered =
        added(inner, SurfaceReader(inside_, space, light_.box).phasors(wave, -light_.amplitude));
    return {inside_.power(scattered), inside_.power(bare) - inside_.power(added(scattered, bare))};
  }

 private:
  [[nodiscard]] bool has_lossy_layers() const {
    return light_.layered && std::ranges::any_of(light_.layered->stack.kinds(), &StackRow::has_losses);
  }
  static Surface::Phasors added(Surface::Phasors sum, const Surface::Phasors& other) {
    for (std::size_t i = 0; i < sum.main.size(); ++i) {
      sum.main[i] += other.main[i];
      sum.partner[i] += other.partner[i];
    }
    return sum;
  }

  Illumination light_;
  Surface outside_;
  Surface inside_;
};

/// What a body far below a wavelength absorbs is a tiny part of the power that passes through its box.
double leverage_of(const Box& box, double frequency, const Space& space) {
  const double half_width = (box[0].high - box[0].low) * space.mesh().x().spacing / 2;
  return std::max(1.0, std::pow(2 * std::numbers::pi * frequency / space.vacuum.speed * half_width, -3));
}

MonitorPlan<WaveModel> read_scattering(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const std::vector<Source>& sources = study.main.sources;
  const auto source =
      std::ranges::find_if(sources, [](const Source& one) { return one.illumination.has_value(); });
  if (source == sources.end()) monitor.fail("needs a plane-wave source with a box");
  if (sources.size() > 1)
    monitor.warn(diagnostics, "takes the fields of the other sources for scattered light");
  const Illumination light = *source->illumination;
  if (light.amplitude == 0) monitor.fail("needs a plane wave whose amplitude is not 0");
  require_free_cells(monitor, light, study.space());
  const PowerBalance balance(light, study.space());
  const Spectrum spectrum(monitor, study, diagnostics, source - sources.begin());
  const std::vector<double> lit_at = spectrum.for_scaling_by(source->waveform).frequencies().values;
  for (const double frequency : lit_at) {
    if (light.layered && light.power(frequency) == 0)
      monitor.fail(fmt::format("asks for the frequency {}, at which no wave reaches the box",
                               frequency_in_words(frequency, study.space().vacuum)));
  }
  const double lowest = std::ranges::min(spectrum.frequencies().values);
  if (!study.space().polarization->is_tm()) {
    Point middle{};
    for (const int axis : {0, 1})
      middle[axis] =
          study.space().mesh().axes[axis].position(std::midpoint(light.box[axis].low, light.box[axis].high));
    if (const auto doubt = near_field_doubt(middle, lowest, 1, study.space()))
      monitor.warn(diagnostics, "has a scattering width that " + *doubt);
  }
  const std::vector requests{
      balance.outside().record(spectrum, study.main),
      balance.inside().record(spectrum, study.main, leverage_of(light.box, lowest, study.space()))};
  const ChartAxis widths{.columns = {"scattering", "absorption", "extinction"},
                         .unit = study.spec.length_unit,
                         .label = "width"};
  return concluded<WaveModel>(
             spectrum.frequencies().columns(widths.columns),
             [=](WaveModel& model) {
               Findings findings = spectrum.begin_findings(model, requests);
               const std::vector<Surface::Phasors> outer =
                   balance.outside().phasors(spectrum, requests[0], model);
               const std::vector<Surface::Phasors> inner =
                   balance.inside().phasors(spectrum, requests[1], model);
               for (std::size_t f = 0; f < spectrum.size(); ++f) {
                 const double frequency = spectrum.frequencies().values[f];
                 const double incident = light.amplitude * light.amplitude * light.power(lit_at[f]);
                 const PowerBalance::Powers powers = balance.powers(
                     outer[f], inner[f], frequency, lit_at[f] == frequency, model.setup().space);
                 const double scattering = powers.scattered / incident;
                 const double absorption = powers.absorbed / incident;
                 spectrum.frequencies().add_row(f, {scattering, absorption, scattering + absorption},
                                                findings.rows);
               }
               return findings;
             })
      .with_rows(static_cast<double>(spectrum.size()))
      .shown_as({Chart::Kind::spectrum, spectrum.frequencies().axis(study.spec), {widths}});
}

}  // namespace

WaveMonitorKind scattering_kind() {
  return {schema::variant(
              "scattering", frequencies_keys(),
              "Measures the scattering, absorption and extinction widths of what lies in a TF/SF box."),
          read_scattering};
}

}  // namespace stencilsim::fdtd
