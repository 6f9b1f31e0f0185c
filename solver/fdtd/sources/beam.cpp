// A Gaussian beam, as a sum of the grid's own plane waves. Each point of its line plays the waveform with the
// delay that gives it its phase, so a pulse keeps its direction and its focus at other frequencies too.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
/// The signals are copies of the waveform, each later than the last by this phase.
constexpr double signal_phase = full_turn / 16;
/// Fractions of the peak on the line. Points fainter than the first are left out; an end brighter than the
/// second cuts the beam off.
constexpr double faint_point = 1e-4;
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

/// The waveform times a height, delayed by a phase that is not wrapped.
struct Echo {
  double height;
  double phase;

  /// Takes the phase of `phasor` that is nearest to `near`.
  Echo(std::complex<double> phasor, double near)
      : height(std::abs(phasor)), phase(near + std::remainder(std::arg(phasor) - near, full_turn)) {}

  /// Makes the echo from the two signals around its delay, so weighted as to be exact at the waveform's
  /// frequency.
  [[nodiscard]] std::array<Weighted, 2> signals(double added_phase, double factor) const {
    const auto earlier = static_cast<int>((phase + added_phase) / signal_phase);
    const double rest = phase + added_phase - earlier * signal_phase;
    const double scale = factor * height / std::sin(signal_phase);
    return {{{earlier, scale * std::sin(signal_phase - rest)}, {earlier + 1, scale * std::sin(rest)}}};
  }
};

struct LitPoint {
  int index;
  Echo main;
  /// The partner field, over the admittance of a wave with K = 1 along the heading.
  Echo partner;
};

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
    const Echo echo(main, points.empty() ? 0 : points.back().main.phase);
    points.push_back({i, echo, {partner, echo.phase}});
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

void feed_beam(const Guide& guide, const std::vector<LitPoint>& points, Source& source) {
  const Space& space = guide.space();
  const double omega = full_turn * guide.frequency();
  double earliest = HUGE_VAL;
  for (const LitPoint& point : points) earliest = std::min({earliest, point.main.phase, point.partner.phase});
  // Whole periods leave the phase at the focus as it is.
  const double wait = -full_turn * std::floor(earliest / full_turn);
  const auto [main_offset, partner_offset] = incident_step_offsets(*space.polarization);
  const double per_step = omega * space.clock.step;
  for (const auto& [i, main, partner] : points) {
    if (guide.weight(i) == 0) continue;
    admit_wave(space, guide.axis(), -guide.side(), guide.main(i),
               main.signals(wait - main_offset * per_step, 1), guide.partner(i),
               partner.signals(wait - partner_offset * per_step, guide.admittance(i, -guide.side())), source,
               guide.main_per_electric());
  }
  for (const Feed& feed : source.feeds) source.signal_count = std::max(source.signal_count, feed.signal + 1);
  source.lag = source.signal_count * signal_phase / omega;
  source.signals = [value = source.waveform.value, dt = space.clock.step, delay = signal_phase / omega](
                       std::int64_t step, std::span<double> /*memory*/, std::span<double> values) {
    for (int j = 0; j < std::ssize(values); ++j)
      values[j] = value(static_cast<double>(step) * dt - j * delay);
  };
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
  feed_beam(guide, points, source);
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
