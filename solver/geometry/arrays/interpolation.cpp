#include "solver/geometry/arrays/interpolation.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/portable.hpp"

namespace stencilsim {
namespace {

std::vector<Weighted> around(const Axis& axis, double position, double offset) {
  const double at = std::clamp<double>(axis.in_cells(position), 0, axis.cells) - offset;
  const auto below = static_cast<int>(std::floor(at));
  std::vector<Weighted> points{{below, 1 - (at - below)}};
  if (at > below) points.push_back({below + 1, at - below});
  if (axis.periodic) {
    for (Weighted& point : points) point.index = wrapped(point.index, axis.cells);
  }
  return points;
}

}  // namespace

std::vector<Weighted> between_nodes(const Axis& axis, double position) { return around(axis, position, 0); }

std::vector<Weighted> between_centers(const Axis& axis, double position, std::array<double, 2> parity) {
  std::vector<Weighted> points = around(axis, position, 0.5);
  for (Weighted& point : points) {
    if (point.index < 0) point = {0, parity[0] * point.weight};
    if (point.index >= axis.cells) point = {axis.cells - 1, parity[1] * point.weight};
  }
  return points;
}

}  // namespace stencilsim
