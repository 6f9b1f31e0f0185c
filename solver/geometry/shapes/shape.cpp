#include "solver/geometry/shapes/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim {

void append_merged(std::vector<Interval> pieces, double slack, std::vector<Interval>& stretches) {
  std::ranges::sort(pieces, {}, &Interval::low);
  const std::size_t earlier = stretches.size();
  for (const auto [low, high] : pieces) {
    if (stretches.size() > earlier && low - slack <= stretches.back().high) {
      stretches.back().high = std::max(stretches.back().high, high + slack);
    } else {
      stretches.push_back({low - slack, high + slack});
    }
  }
}

Point direction(double degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  const Point unit{std::cos(radians), std::sin(radians)};
  return std::fmod(degrees, 90) == 0 ? Point{std::round(unit[0]), std::round(unit[1])} : unit;
}

Point3 Repeat::shift(int copy) const {
  const std::array indices{copy % count[0], copy / count[0] % count[1], copy / count[0] / count[1]};
  Point3 sum{};
  for (int a = 0; a < 3; ++a)
    sum[a] = indices[0] * steps[0][a] + indices[1] * steps[1][a] + indices[2] * steps[2][a];
  return sum;
}

Interval Repeat::visible_along(int a, const Axis& axis) const {
  Interval visible{axis.position(-1), axis.position(axis.cells + 1)};
  for (int step = 0; step < 3; ++step) {
    const double last = (count[step] - 1) * steps[step][a];
    visible = {visible.low - std::max(last, 0.0), visible.high - std::min(last, 0.0)};
  }
  return visible;
}

Repeat read_repeat(const Value& repeat, const Mesh& mesh) {
  Repeat found;
  if (!repeat) return found;
  const Value& step = repeat["step"];
  const std::span<const Value> counts = repeat["count"].items();
  if (counts.size() == 3) mesh.check_axes(repeat["count"]);
  if (step.kind() == Value::Kind::list && step.items().size() != counts.size())
    step.fail("must have as many items as count");
  for (int i = 0; i < std::ssize(counts); ++i) {
    const Value& one = step.part(i);
    if (one.kind() != step.part(0).kind())
      step.fail(counts.size() == 2 ? "must be [DX, DY], or vectors such as [[X1, Y1], [X2, Y2]]"
                                   : "must be [DX, DY, DZ], or three vectors");
    if (one.items().size() == 3) mesh.check_axes(one);
    found.count[i] = static_cast<int>(counts[i].integer());
    if (one.kind() == Value::Kind::scalar) found.steps[i][i] = one.number();
    std::ranges::transform(one.items(), found.steps[i].begin(), &Value::number);
  }
  return found;
}

}  // namespace stencilsim
