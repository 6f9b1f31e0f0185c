#pragma once

#include "solver/design/pixel_grid.hpp"

namespace stencilsim::design {

/// A mean whose weights fall linearly to 0 at a radius. At the edge of the grid it takes the pixels that
/// there are.
class ConicFilter {
 public:
  ConicFilter(const PixelGrid& grid, double radius);

  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] Density applied_to(const Density& values) const;
  /// Turns the gradient by the filtered values into that by the unfiltered ones.
  [[nodiscard]] Density pulled_back(Density gradient) const;

 private:
  [[nodiscard]] Density convolved(const Density& values) const;

  PixelGrid grid_;
  double radius_;
  /// The sum of the weights at each pixel.
  Density totals_;
};

}  // namespace stencilsim::design
