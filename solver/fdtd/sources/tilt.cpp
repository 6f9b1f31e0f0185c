#include "solver/fdtd/sources/tilt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/core/parallel.hpp"

namespace stencilsim::fdtd {
namespace {

/// Values at the points of a line, and at some beyond each end, blurred over a few points. An edge can then
/// be located to a fraction of a cell.
class Blurred {
 public:
  template <class At>
  Blurred(int first, int count, const At& at) : first_(first - margin) {
    for (int i = 0; i < count + 2 * margin; ++i) values_.push_back(at(first_ + i));
    for (int pass = 0; pass < passes; ++pass) {
      const std::vector<double> sharp = values_;
      for (std::size_t i = 1; i + 1 < sharp.size(); ++i)
        values_[i] = (sharp[i - 1] + 2 * sharp[i] + sharp[i + 1]) / 4;
    }
  }

  double operator()(double point) const {
    const double at = std::clamp(point - first_, 0.0, static_cast<double>(values_.size() - 2));
    const auto below = static_cast<std::size_t>(at);
    return std::lerp(values_[below], values_[below + 1], at - std::floor(at));
  }
  [[nodiscard]] double slope(double point) const { return ((*this)(point + 1) - (*this)(point - 1)) / 2; }

 private:
  static constexpr int passes = 8;
  static constexpr int margin = 2 * passes;

  int first_;
  std::vector<double> values_;
};

/// The square of the index in a row beside the line, from about point `first` on. Metal counts as 0.
Blurred materials_in_row(const Guide& guide, int row, double first) {
  const Space& space = guide.space();
  return {static_cast<int>(first), guide.count(), [&](int i) {
            const Medium medium = space.medium(guide.main(i, row));
            if (space.materials.is_metal(medium.label)) return 0.0;
            return medium.mu * std::max(0.0, medium.permittivity(guide.frequency(), space.vacuum).real());
          }};
}

/// A mode's intensity at a point of its line, the square of the index there, and the slope of that.
struct OnLine {
  double intensity;
  double material;
  double slope;
};

std::vector<OnLine> sample_line(const Guide& guide, const Mode& mode) {
  const Blurred intensity(
      0, guide.count(), [&](int i) { return i >= 0 && i < guide.count() ? std::norm(mode.profile[i]) : 0; });
  const Blurred section = materials_in_row(guide, 0, 0);
  std::vector<OnLine> line;
  for (int i = 0; i < guide.count(); ++i) line.push_back({intensity(i), section(i), section.slope(i)});
  return line;
}

/// The straight line that fits values at 0, 1, 2, … best.
struct StraightFit {
  double start = 0;
  double rise = 0;
  /// The root mean square of what it leaves.
  double scatter = 0;

  explicit StraightFit(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double middle = (count - 1) / 2;
    for (int i = 0; const double value : values) {
      start += value / count;
      rise += (i++ - middle) * value * 12 / (count * std::max(count * count - 1, 1.0));
    }
    start -= rise * middle;
    for (int i = 0; const double value : values) scatter += std::pow(value - at(i++), 2) / count;
    scatter = std::sqrt(scatter);
  }

  [[nodiscard]] double at(int index) const { return start + rise * index; }
};

/// How many points further along the line a row has the cross-section of the line's own, searching from
/// `shift`. Nothing if it has another.
std::optional<double> shift_in_row(const Guide& guide, const std::vector<OnLine>& line, double sharpness,
                                   int row, double shift) {
  constexpr int refinements = 6;
  // The largest mismatch of like cross-sections, in cells squared. The steps of two staircases are up to a
  // cell apart.
  constexpr double same_section = 1;
  const Blurred other = materials_in_row(guide, row, shift);
  double mismatch = 0;
  for (int refinement = 0; refinement < refinements; ++refinement) {
    double correction = 0;
    mismatch = 0;
    for (int i = 0; const OnLine& point : line) {
      const double difference = point.material - other(i++ + shift);
      correction += point.intensity * point.slope * difference / sharpness;
      mismatch += point.intensity * difference * difference / sharpness;
    }
    shift += std::clamp(correction, -2.0, 2.0);
  }
  return mismatch < same_section ? std::optional(shift) : std::nullopt;
}

/// The rows that lie on one side (1 or −1) of the line, but no more than are ever worth following.
int rows_toward(int side, const Guide& guide) {
  constexpr int most_rows = 200;
  const Axis& across = guide.space().mesh().axes[guide.axis()];
  const int own = guide.axis() == 0 ? guide.main(0).x : guide.main(0).y;
  return across.periodic ? most_rows : std::min(most_rows, side > 0 ? across.cells - 1 - own : own);
}

/// Follows the edges that a mode touches from row to row, toward one side (1 or −1) and for about a
/// wavelength. Returns how far they move along the line for each length across it, or nothing if the
/// cross-section soon becomes another.
std::optional<double> slope_toward(int side, const Guide& guide, const Mode& mode) {
  constexpr int fewest_rows = 6;
  // In cells. Edges that scatter this much are a staircase, whose slope shows only over a longer way.
  constexpr double stair_scatter = 0.08;
  constexpr double largest_step = 1.5;
  const Mesh& mesh = guide.space().mesh();
  const double row_spacing = mesh.axes[guide.axis()].spacing;
  const int room = rows_toward(side, guide);
  if (room < fewest_rows) return std::nullopt;
  const auto rows = static_cast<int>(
      std::clamp<double>(2 * std::numbers::pi / mode.wavenumber() / row_spacing, fewest_rows, room));
  const std::vector<OnLine> line = sample_line(guide, mode);
  double sharpness = 0;
  for (const OnLine& point : line) sharpness += point.intensity * std::pow(point.slope, 2);
  if (sharpness == 0) return 0;

  std::vector<double> shifts{0};
  StraightFit fit(shifts);
  for (int row = 1; row <= rows || (row <= room && fit.scatter > stair_scatter); ++row) {
    // Within a wavelength the guide may bend. Beyond that, only a straight one tells more.
    const double expected = row <= rows ? shifts.back() + fit.rise : fit.at(row);
    const std::optional<double> shift = shift_in_row(guide, line, sharpness, side * row, expected);
    if (!shift || (row > fewest_rows && std::abs(*shift - expected) > (row <= rows ? largest_step : 1)))
      break;
    shifts.push_back(*shift);
    fit = StraightFit(shifts);
  }
  if (3 * (std::ssize(shifts) - 1) < rows) return std::nullopt;
  return side * fit.rise * mesh.axes[1 - guide.axis()].spacing / row_spacing;
}

/// The standard deviation of a mode's power along the line.
double spread_of(const Guide& guide, const Mode& mode) {
  std::array<double, 3> moments{};
  for (int i = 0; i < guide.count(); ++i) {
    for (int n = 0; n < 3; ++n)
      moments[n] += std::abs(guide.weight(i)) * std::norm(mode.profile[i]) * std::pow(i, n);
  }
  const double variance = moments[2] / moments[0] - std::pow(moments[1] / moments[0], 2);
  return std::sqrt(std::max(0.0, variance)) * guide.space().mesh().axes[1 - guide.axis()].spacing;
}

/// The error in a guide's slope that costs a mode a tolerable part of its power.
double tolerated_slope(const Guide& guide, const Mode& mode) {
  // Between a source and a port, the error of a power is up to twice this loss.
  constexpr double tolerated_loss = 0.007;
  // The true mode's phase turns along the line, and its power crosses at a slant. Both take from its overlap
  // with the line's mode, as the square of the slope.
  return std::sqrt(tolerated_loss / (1 + std::pow(mode.wavenumber() * spread_of(guide, mode), 2)));
}

/// Two measurements of one slope may differ by this much.
constexpr double slope_noise = 0.01;

double degrees_of(double slope) { return std::abs(std::atan(slope)) * 180 / std::numbers::pi; }

/// The slope of the guide that carries a mode. One that is straight on one side of the line, or turns back,
/// is square to it.
double slope_of(const Value& keys, const Guide& guide, const Mode& mode) {
  constexpr double steepest_degrees = 46;
  std::array<std::optional<double>, 2> slopes;
  parallel_for(guide.space().materials.options().threads, 2,
               [&](int side) { slopes[side] = slope_toward(2 * side - 1, guide, mode); });
  const double before = slopes[0].value_or(slopes[1].value_or(0));
  const double after = slopes[1].value_or(before);
  const double least = before * after > 0 ? std::min(std::abs(before), std::abs(after)) : 0;
  const double tolerated = tolerated_slope(guide, mode);
  const bool bends = std::abs(after - before) > std::max(2 * tolerated, slope_noise);
  // A tenth of the tolerated slope costs under 10⁻⁴ of the power.
  if (least <= (bends || guide.spans_period() ? tolerated : tolerated / 10)) return 0;
  if (bends && degrees_of(least) <= steepest_degrees) {
    keys.fail(fmt::format(
        "lies on a guide that bends there, from about {:.2g} to {:.2g} degrees off the line's normal. "
        "Put the line where the guide is straight for a wavelength on either side",
        degrees_of(before), degrees_of(after)));
  }
  const double slope = std::midpoint(before, after);
  const std::string tilted = fmt::format(
      "lies on a guide that is tilted by about {:.2g} degrees from the line's normal", degrees_of(slope));
  if (degrees_of(slope) > steepest_degrees)
    keys.fail(
        fmt::format("{}, and the most is 45. Lay the line along {}", tilted, guide.axis() == 0 ? 'x' : 'y'));
  if (guide.spans_period())
    keys.fail(tilted + ", and so cannot span a whole period. Let it cross one guide only");
  if (std::ranges::any_of(guide.points(),
                          [&](const YeePoint& point) { return guide.space().medium(point).has_crystal(); }))
    keys.fail(tilted + ", in an anisotropic material whose axes are not the guide's. Put the line where the "
                       "guide runs along the grid");
  return slope;
}

}  // namespace

double find_slope(const Value& keys, const Guide& guide, std::span<const int> orders, KnownModes* known) {
  const std::vector<Mode> modes =
      guide.modes(std::clamp(std::ranges::max(orders), 0, max_mode_order) + 1, known);
  std::optional<double> first;
  for (const int order : orders) {
    if (order < 0 || order >= std::ssize(modes)) continue;
    const double slope = slope_of(keys, guide, modes[order]);
    first = first.value_or(slope);
    if (std::abs(slope - *first) > std::max(tolerated_slope(guide, modes[order]), slope_noise))
      keys.fail("crosses guides that are tilted against each other; give each a line of its own");
  }
  return first.value_or(0);
}

}  // namespace stencilsim::fdtd
