// The four edges that meet at a node.
#pragma once

#include <array>

#include "kernels/core/portable.hpp"
#include "solver/fdtd/grid/yee_grid.hpp"

namespace stencilsim::fdtd {

struct EdgeAtNode {
  int index;
  int axis;
  /// 1 if the edge leaves the node toward +axis, else −1.
  int sign;

  [[nodiscard]] Point heading() const { return axis == 0 ? Point{1.0 * sign, 0} : Point{0, 1.0 * sign}; }
  /// Whether this edge of node (x, y) lies on the grid, and not beyond a wall.
  [[nodiscard]] bool is_on(const YeeGrid& grid, int x, int y) const {
    const Axis& along = grid.mesh.axes[axis];
    return along.periodic || (axis == 0 ? x : y) != (sign > 0 ? along.cells : 0);
  }
  [[nodiscard]] std::array<int, 2> far_node(const YeeGrid& grid, int x, int y) const {
    return moved(grid, x, y, sign);
  }
  /// The indices of the point at the edge's middle.
  [[nodiscard]] std::array<int, 2> point(const YeeGrid& grid, int x, int y) const {
    return moved(grid, x, y, sign > 0 ? 0 : -1);
  }

 private:
  [[nodiscard]] std::array<int, 2> moved(const YeeGrid& grid, int x, int y, int steps) const {
    std::array at{x, y};
    at[axis] = wrapped(at[axis] + steps, grid.lines[axis].points());
    return at;
  }
};

/// The edges to the east, west, north and south.
inline constexpr std::array<EdgeAtNode, 4> node_edges{{{0, 0, 1}, {1, 0, -1}, {2, 1, 1}, {3, 1, -1}}};

}  // namespace stencilsim::fdtd
