#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/surface.hpp"

namespace stencilsim::fdtd {
namespace {

/// The box of node lines this many cells outside the TF/SF boundary, or inside it if negative.
Box beside(const Box& total_field, double cells, const Space& space) {
  const double beyond_last = space.polarization->is_tm() ? 0 : 1;
  Box box = total_field;
  for (Interval& side : box) side = {side.low - cells, side.high + beyond_last + cells};
  return box;
}

void require_free_cells(const Value& monitor, const Box& total_field, const Space& space) {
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
    std::ranges::copy(Surface(beside(total_field, cells, space), space).points(space),
                      std::back_inserter(points));
  }
  if (!is_free || !space.clear_medium(points)) {
    monitor.fail("needs four free cells on either side of the edge of the plane wave's box: no shape, no "
                 "absorber and no wall");
  }
}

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
  require_free_cells(monitor, light.box, study.space());
  const Surface outside(beside(light.box, 2, study.space()), study.space());
  const Surface inside(beside(light.box, -2, study.space()), study.space());
  const Spectrum spectrum(monitor, study, diagnostics, source - sources.begin());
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
      outside.record(spectrum, study.main),
      inside.record(spectrum, study.main, leverage_of(light.box, lowest, study.space()))};
  const ChartAxis widths{.columns = {"scattering", "absorption", "extinction"},
                         .unit = study.spec.length_unit,
                         .label = "width"};
  return concluded<WaveModel>(
             spectrum.frequencies().columns(widths.columns),
             [=](WaveModel& model) {
               Findings findings = spectrum.begin_findings(model, requests);
               const std::vector<Surface::Phasors> scattered = outside.phasors(spectrum, requests[0], model);
               const std::vector<Surface::Phasors> total = inside.phasors(spectrum, requests[1], model);
               for (std::size_t f = 0; f < spectrum.size(); ++f) {
                 const double incident = light.power(spectrum.frequencies().values[f]);
                 const double scattering = outside.power(scattered[f]) / incident;
                 const double absorption = -inside.power(total[f]) / incident;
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
