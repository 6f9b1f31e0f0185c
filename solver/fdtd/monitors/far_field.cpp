#include <numbers>

#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/layered_pattern.hpp"

namespace stencilsim::fdtd {
namespace {

using std::numbers::pi;
constexpr double max_rows = 1e7;

/// The power per radian toward `heading`. This near-to-far-field transform is Green's theorem with the Hankel
/// function's far limit.
double intensity(const Surface& surface, const Surface::Phasors& phasors, Point heading, double wavenumber,
                 const Optics& optics) {
  const std::vector<Surface::Element>& elements = surface.elements();
  std::complex<double> sum;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const auto& [position, axis, outward, length] = elements[i];
    const double distance = heading[0] * position[0] + heading[1] * position[1];
    sum += (outward * heading[axis] * phasors.main[i] + optics.ratio * phasors.partner[i]) *
           std::polar(length, -wavenumber * distance);
  }
  return wavenumber * std::norm(sum) / (16 * pi * optics.ratio);
}

/// The power per radian toward each of some angles, from the phasors on the surface at a frequency.
using Pattern = std::function<std::vector<double>(const Surface::Phasors& phasors, double frequency,
                                                  const std::vector<double>& angles, const Space& space)>;

Pattern read_pattern(const Value& monitor, const Box& box, const Surface& surface, const Study& study,
                     Diagnostics& diagnostics) {
  const Space& space = study.space();
  const std::optional<Medium> medium = space.clear_medium(surface.points(space));
  if (!medium || crosses_pec_sheet(main_points_in(box, space), space)) {
    // A whole side may well lie in a layer of metal.
    if (space.grid.is_in_absorber(monitor["min"].pair()) || space.grid.is_in_absorber(monitor["max"].pair()))
      surface.check(monitor, study, diagnostics);
    return std::bind_front(&LayeredPattern::intensities, LayeredPattern(monitor, box, surface, space));
  }
  surface.check(monitor, study, diagnostics);
  return [surface, optics = Optics(*medium, space)](const Surface::Phasors& phasors, double frequency,
                                                    const std::vector<double>& angles,
                                                    const Space& /*space*/) {
    std::vector<double> all;
    for (const double angle : angles)
      all.push_back(intensity(surface, phasors, direction(angle), 2 * pi * frequency / optics.speed, optics));
    return all;
  };
}

MonitorPlan<WaveModel> read_far_field(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Space& space = study.space();
  const Box box = read_box(monitor, space.mesh());
  const Surface surface(box, space);
  surface.require_one_side_of_plane_waves(monitor, study);
  const Pattern pattern = read_pattern(monitor, box, surface, study, diagnostics);
  const auto is_open = [](const YeeLine& line) { return line.absorbers() == 2; };
  if (!std::ranges::all_of(space.grid.lines, is_open)) {
    monitor.warn(diagnostics,
                 "counts only what lies in its box, and not the images in the walls or the other periods");
  }
  const Spectrum spectrum(monitor, study, diagnostics);
  const auto count = static_cast<int>(monitor["angles"].integer());
  const double rows = count * static_cast<double>(spectrum.size());
  if (rows > max_rows) monitor["angles"].fail("makes more than ten million rows, with the frequencies");
  std::vector<double> angles(count);
  for (int a = 0; a < count; ++a) angles[a] = 360.0 * a / count;
  const int request = surface.record(spectrum, study.main);
  return concluded<WaveModel>(
             spectrum.frequencies().columns({"angle", "intensity"}),
             [=](WaveModel& model) {
               Findings findings = spectrum.begin_findings(model, {request});
               const std::vector<Surface::Phasors> phasors = surface.phasors(spectrum, request, model);
               for (std::size_t f = 0; f < spectrum.size(); ++f) {
                 const std::vector<double> intensities =
                     pattern(phasors[f], spectrum.frequencies().values[f], angles, model.setup().space);
                 for (int a = 0; a < count; ++a)
                   spectrum.frequencies().add_row(f, {angles[a], intensities[a]}, findings.rows);
               }
               return findings;
             })
      .with_rows(rows)
      .shown_as({Chart::Kind::pattern,
                 {{"angle"}, "°"},
                 {{{"intensity"}, study.spec.unit("W/m/rad")}},
                 spectrum.frequencies().axis(study.spec),
                 {{"intensity"}}});
}

}  // namespace

WaveMonitorKind far_field_kind() {
  using namespace schema;
  return {variant("far-field",
                  box_keys() + frequencies_keys() +
                      Keys{with_default("angles", integer(1, max_rows), "360",
                                        "The number of directions, evenly spaced from 0 degrees.")},
                  "Computes the far-field pattern that the contents of a box radiate."),
          read_far_field};
}

}  // namespace stencilsim::fdtd
