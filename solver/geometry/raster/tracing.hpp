// Shapes as trapezoids, however thin they are. Positions are in cells from the grid's origin.
#pragma once

#include <vector>

#include "solver/geometry/raster/scene.hpp"

namespace stencilsim {

/// A trapezoid with a level bottom and top, within one row of cells.
struct Trapezoid {
  Interval y;
  Interval bottom;
  Interval top;
  /// The index of the scene's copy that the trapezoid belongs to.
  std::size_t rank;

  [[nodiscard]] Interval x() const {
    return {std::min(bottom.low, top.low), std::max(bottom.high, top.high)};
  }
  [[nodiscard]] Interval cut(double height) const {
    const double up = (height - y.low) / (y.high - y.low);
    return {bottom.low + up * (top.low - bottom.low), bottom.high + up * (top.high - bottom.high)};
  }
};

/// A box that holds a piece of an outline.
struct OutlineBox {
  Interval x;
  Interval y;
};

struct Tracing {
  std::vector<Trapezoid> trapezoids;
  std::vector<OutlineBox> outline;
};

/// Traces one of a scene's copies between two heights, without its periodic images. Straight edges are exact,
/// and round ones within 3·10⁻⁵ cells. `slack` is as in Shape::cut(), but in cells.
Tracing trace(const Scene& scene, std::size_t rank, Interval heights, double slack);

}  // namespace stencilsim
