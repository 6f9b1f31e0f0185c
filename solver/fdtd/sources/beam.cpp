// A Gaussian beam, as a sum of the grid's own plane waves. Each point of its line plays the waveform with the
// delay that gives it its phase, so a pulse keeps its direction and its focus at other frequencies too.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/sources/echoes.hpp"
#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
/// An end that has more than this of the peak on the line cuts the beam off.
constexpr double bright_end = 0.05;

struct Ray {
  Point wave_vector;
  double amplitude;
};

/// The beam's plane waves that leave the line forward. They sum to 1 at the focus.
std::vector<Ray> rays_of(const Value& keys, double angle, const Guide& guide, Diagnostics& diagnostics) {
  constexpr double most_rays = 1e5;
  const Mesh& mesh = guide.space().mesh();
  const double nominal = std::sqrt(guide.light_line(0));
  if (!is_carried(nominal, mesh)) keys.fail("has too few cells per wavelength to travel");
  const double waist = keys["waist"].number();
  // Beyond this angle the spectrum is below 10⁻⁸.
  const double widest = std::asin(std::min(1.0, 8.6 / (nominal * waist)));
  const Point focus = keys["focus"].pair();
  double reach = 0;
  for (const Point end : {keys["from"].pair(), keys["to"].pair()})
    reach = std::max(reach, std::hypot(end[0] - focus[0], end[1] - focus[1]));
  const double count = std::ceil(64 + 2 * nominal * reach * widest);
  if (count > most_rays) keys["focus"].fail("lies too many wavelengths from the line");

  std::vector<Ray> rays;
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const double off_axis = widest * ((2 * i + 1) / count - 1);
    const Point heading = direction(angle + off_axis * 360 / full_turn);
    if (heading[guide.axis()] * guide.side() >= 0) continue;
    const double k = true_wavenumber(nominal, heading, mesh);
    const double amplitude =
        k * std::cos(off_axis) * std::exp(-std::pow(k * std::sin(off_axis) * waist / 2, 2));
    rays.push_back({{k * heading[0], k * heading[1]}, amplitude});
    sum += amplitude;
  }
  for (Ray& ray : rays) ray.amplitude /= sum;
  if (const double lost = 1 - sum * widest / count * waist * std::numbers::inv_sqrtpi; lost > 0.02) {
    keys.warn(diagnostics,
              fmt::format("is too narrow or too oblique for its wavelength: {:.2g} % of its spectrum "
                          "cannot leave the line, so its focus is wider than its waist",
                          100 * lost));
  }
  return rays;
}

/// The echo with the phase of `phasor` that is nearest to `near`.
Echo echo_near(std::complex<double> phasor, double near) {
  return {std::abs(phasor), near + std::remainder(std::arg(phasor) - near, full_turn)};
}

std::vector<LitPoint> light_on(const Guide& guide, const std::vector<Ray>& rays, Point focus) {
  const Space& space = guide.space();
  const double spacing = space.mesh().axes[guide.axis()].spacing;
  std::vector<LitPoint> points;
  for (int i = 0; i < guide.count(); ++i) {
    const Point at = space.position(guide.main(i));
    std::complex<double> main;
    std::complex<double> partner;
    for (const auto& [k, amplitude] : rays) {
      const double forward = std::abs(k[guide.axis()]);
      const std::complex<double> wave =
          std::polar(amplitude, k[0] * (at[0] - focus[0]) + k[1] * (at[1] - focus[1]));
      main += wave;
      partner += wave * std::polar(differenced(forward, spacing), -forward * spacing / 2);
    }
    const Echo of_main = echo_near(main, points.empty() ? 0 : points.back().main.phase);
    Echo of_partner = echo_near(partner, of_main.phase);
    of_partner.height *= guide.admittance(i, -guide.side());
    points.push_back({i, of_main, {of_partner}});
  }
  return points;
}

double read_beam_angle(Value& keys, const Section& section, const Mesh& mesh) {
  if (keys["angle"]) return keys["angle"].number();
  const int axis = section.normal;
  const bool is_behind = mesh.axes[axis].in_cells(keys["focus"].pair()[axis]) < section.position;
  const int angle = 90 * axis + (is_behind ? 180 : 0);
  keys.assume("angle", std::to_string(angle));
  return angle;
}

void place_beam(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  const Section section = read_section(keys, space.mesh());
  const double angle = read_beam_angle(keys, section, space.mesh());
  const double forward = direction(angle)[section.normal];
  if (forward == 0) keys["angle"].fail("must cross the line, not run along it");
  const Guide guide = guide_for(keys, section, {section.normal, forward > 0 ? 1 : -1}, space, source);
  require_clear_line(keys, guide, diagnostics);
  std::vector<LitPoint> points =
      light_on(guide, rays_of(keys, angle, guide, diagnostics), keys["focus"].pair());
  double peak = 0;
  for (const LitPoint& point : points) peak = std::max(peak, point.main.height);
  if (!(peak > faint_point))
    keys.fail("misses its line: from its focus and at its angle, it passes beside it");
  if (std::max(points.front().main.height, points.back().main.height) > bright_end * peak)
    keys.warn(diagnostics,
              "cuts off the tails of its beam; make the line longer, or move it nearer to the focus");
  std::erase_if(points, [&](const LitPoint& point) { return point.main.height < faint_point * peak; });
  source.launcher->wave = Launcher::Wave::beam;
  launch_echoes(guide, points, guide.main_per_electric(), source);
}

}  // namespace

SourceKind beam_kind() {
  using namespace schema;
  const Keys own{
      required("focus", point(), "The point where the beam is narrowest, which may lie off the grid."),
      required("waist", number(dimension::length, positive),
               "The radius at the focus at which E has fallen to 1/e."),
      optional("angle", number(),
               "The direction in degrees from +x; by default, straight across the line toward the focus.")};
  return {variant("beam", section_keys() + own, "A Gaussian beam, launched one way from a line."),
          place_beam};
}

}  // namespace stencilsim::fdtd
