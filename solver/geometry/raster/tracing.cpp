#include "solver/geometry/raster/tracing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stencilsim {
namespace {

/// Stands in for infinity.
constexpr double far_away = 1e7;
/// A shape is cut this far from a corner, so that rounding cannot put the cut on the corner's other side.
constexpr double beside_corner = 1e-9;

/// How closely an outline is followed, in cells.
struct Accuracy {
  /// The distance between the initial cuts.
  double step;
  /// The largest distance of a chord from its arc. A chord within it is still halved one last time.
  double sagitta;
  /// The largest relative error of a stretch's width, which keeps a thin film's area right.
  double width;
  double least_height;
};
constexpr Accuracy of_exact_shapes{1, 1e-4, 0.01, 1e-8};
constexpr Accuracy of_sampled_shapes{0.25, 1e-2, HUGE_VAL, 1.0 / 4096};
/// Cuts lie 1/32 of a cell apart, or more. Following each turn of a fractal would never end.
constexpr Accuracy of_rough_shapes{0.25, 1e-2, HUGE_VAL, 0.1};

struct Cut {
  double y;
  std::vector<Interval> stretches;
};

class Tracer {
 public:
  Tracer(const Scene& scene, std::size_t rank, const Shape& shape, double slack, Tracing& out)
      : mesh_(scene.mesh()),
        shape_(shape),
        shift_(scene.copies()[rank].shift),
        rank_(rank),
        slack_(slack * std::min(mesh_.x().spacing, mesh_.y().spacing)),
        accuracy_(shape.is_rough()     ? of_rough_shapes
                  : shape.is_sampled() ? of_sampled_shapes
                                       : of_exact_shapes),
        out_(out) {}

  void trace(Interval range) {
    const Interval bounds = shape_.bounds()[1];
    const Interval own{in_rows(bounds.low - slack_), in_rows(bounds.high + slack_)};
    const Interval span{std::max(range.low, own.low), std::min(range.high, own.high)};
    if (!(span.low < span.high) || span.high + accuracy_.step / 2 == span.high ||
        span.low - accuracy_.step / 2 == span.low)
      return;
    const std::vector<double> corners = corners_within(span);
    Cut last{span.low, {}};
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const Interval between{corners[i - 1], corners[i]};
      const double inset = std::min(beside_corner, (between.high - between.low) / 4);
      Cut lower = cut(between.low, inset);
      // Where the range cuts the shape off, there is no outline.
      if (i > 1 || own.low >= range.low) mark_level_edges(last, lower);
      while (lower.y < between.high) {
        const double y = (std::floor(lower.y / accuracy_.step) + 1) * accuracy_.step;
        Cut upper = y < between.high ? cut(y) : cut(between.high, -inset);
        fill(lower, upper);
        lower = std::move(upper);
      }
      last = std::move(lower);
    }
    if (own.high <= range.high) mark_level_edges(last, {span.high, {}});
  }

 private:
  [[nodiscard]] double in_rows(double y) const {
    return (y + shift_[1] - mesh_.y().origin) / mesh_.y().spacing;
  }
  [[nodiscard]] double in_shape(double row) const { return mesh_.y().position(row) - shift_[1]; }

  /// The heights of the shape's corners within a span, and the span's ends, in ascending order.
  [[nodiscard]] std::vector<double> corners_within(Interval span) const {
    std::vector<double> heights;
    shape_.add_corner_heights({in_shape(span.low), in_shape(span.high)}, heights);
    std::vector<double> corners{span.low, span.high};
    for (const double height : heights) {
      for (const double row : {in_rows(height - slack_), in_rows(height + slack_)}) {
        if (row > span.low && row < span.high) corners.push_back(row);
      }
    }
    std::ranges::sort(corners);
    corners.erase(std::ranges::unique(corners).begin(), corners.end());
    return corners;
  }

  [[nodiscard]] Cut cut(double y, double inset = 0) const {
    Cut found{y, {}};
    shape_.cut(in_shape(y + inset), slack_, found.stretches);
    const auto in_columns = [&](double x) {
      return std::clamp((x + shift_[0] - mesh_.x().origin) / mesh_.x().spacing, -far_away, far_away);
    };
    for (Interval& stretch : found.stretches) stretch = {in_columns(stretch.low), in_columns(stretch.high)};
    return found;
  }

  /// How far the middle cut is from the mean of the other two, as a multiple of what is allowed.
  [[nodiscard]] double misfit(const Cut& lower, const Cut& middle, const Cut& upper) const {
    const std::size_t count = middle.stretches.size();
    if (lower.stretches.size() != count || upper.stretches.size() != count) return HUGE_VAL;
    const double height = upper.y - lower.y;
    double worst = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto off = [&](double Interval::* end) {
        const double from = lower.stretches[i].*end;
        const double to = upper.stretches[i].*end;
        const double along_x = middle.stretches[i].*end - std::midpoint(from, to);
        worst =
            std::max(worst, std::abs(along_x) * height / std::hypot(height, to - from) / accuracy_.sagitta);
        return along_x;
      };
      const double wider = off(&Interval::high) - off(&Interval::low);
      const double width = middle.stretches[i].high - middle.stretches[i].low;
      worst = std::max(worst, std::abs(wider) / accuracy_.width / (width + cell_tolerance));
    }
    return worst;
  }

  void fill(const Cut& lower, const Cut& upper) {
    constexpr double straight = 1e-4;
    const Cut middle = cut(std::midpoint(lower.y, upper.y));
    const double off = misfit(lower, middle, upper);
    if (off < straight) return join(lower, upper);
    // A periodic image may come from so far away that rounding blurs its heights.
    const double least_height = std::max(accuracy_.least_height, 1e-12 * std::abs(lower.y));
    const bool is_close = off <= 1 || upper.y - lower.y < least_height;
    is_close ? join(lower, middle) : fill(lower, middle);
    is_close ? join(middle, upper) : fill(middle, upper);
  }

  void join(const Cut& lower, const Cut& upper) {
    if (!(lower.y < upper.y)) return;
    if (lower.stretches.size() != upper.stretches.size()) {
      const double y = std::midpoint(lower.y, upper.y);
      const Cut below{y, lower.stretches};
      join(lower, below);
      join({y, upper.stretches}, upper);
      return mark_level_edges(below, upper);
    }
    for (std::size_t i = 0; i < lower.stretches.size(); ++i) {
      const Trapezoid& added = out_.trapezoids.emplace_back(
          Trapezoid{{lower.y, upper.y}, lower.stretches[i], upper.stretches[i], rank_});
      for (double Interval::* end : {&Interval::low, &Interval::high}) {
        const auto [low, high] = std::minmax(added.bottom.*end, added.top.*end);
        out_.outline.push_back({{low, high}, added.y});
      }
    }
  }

  /// Adds the level parts of the outline, which lie wherever just one of two adjacent cuts is inside the
  /// shape.
  void mark_level_edges(const Cut& below, const Cut& above) {
    std::vector<double> ends;
    for (const Cut* one : {&below, &above}) {
      for (const auto [low, high] : one->stretches) ends.insert(ends.end(), {low, high});
    }
    std::ranges::sort(ends);
    for (std::size_t i = 0; i < ends.size(); i += 2)
      out_.outline.push_back({{ends[i], ends[i + 1]}, {below.y, above.y}});
  }

  const Mesh& mesh_;
  const Shape& shape_;
  Point shift_;
  std::size_t rank_;
  double slack_;
  Accuracy accuracy_;
  Tracing& out_;
};

}  // namespace

Tracing trace(const Scene& scene, std::size_t rank, Interval heights, double slack) {
  const Scene::Copy& copy = scene.copies()[rank];
  const Axis& y = scene.mesh().y();
  std::vector<const Shape*> parts;
  copy.shape->add_parts({y.position(heights.low) - copy.shift[1], y.position(heights.high) - copy.shift[1]},
                        parts);
  Tracing tracing;
  for (const Shape* part : parts) Tracer(scene, rank, *part, slack, tracing).trace(heights);
  return tracing;
}

}  // namespace stencilsim
