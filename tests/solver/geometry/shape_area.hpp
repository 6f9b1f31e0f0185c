#pragma once

#include <cmath>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// A shape's area, by the midpoint rule over this many horizontal cuts.
inline double area_by_cuts(const Shape& shape, int lines = 4000) {
  const auto [bottom, top] = shape.bounds()[1];
  std::vector<Interval> stretches;
  for (int i = 0; i < lines; ++i) shape.cut(std::lerp(bottom, top, (i + 0.5) / lines), 0, stretches);
  double length = 0;
  for (const auto [low, high] : stretches) length += high - low;
  return length * (top - bottom) / lines;
}

}  // namespace stencilsim
