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

Repeat read_repeat(const Value& repeat) {
  if (!repeat) return {};
  const Value& step = repeat["step"];
  const auto is_vector = [&](int i) { return step.part(i).kind() == Value::Kind::list; };
  if (is_vector(0) != is_vector(1)) step.fail("must be [DX, DY], or two vectors [[X1, Y1], [X2, Y2]]");
  if (is_vector(0)) return {repeat["count"].pair(), {step.part(0).pair(), step.part(1).pair()}};
  return {repeat["count"].pair(), {Point{step.part(0).number(), 0}, Point{0, step.part(1).number()}}};
}

}  // namespace stencilsim
