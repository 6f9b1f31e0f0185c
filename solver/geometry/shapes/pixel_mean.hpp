#pragma once

#include "solver/geometry/shapes/image.hpp"

namespace stencilsim {

struct PixelMean {
  /// Weighted by their overlap with the box. NaN if there are none.
  double value;
  /// The share of the box that they cover. It is exactly 1 if they leave nothing open.
  double cover;
};

/// Of the pixels in a box, without those that are NaN. A box within one pixel gets exactly its value.
PixelMean mean_of_pixels(const Image& image, const std::array<Interval, 2>& box);

}  // namespace stencilsim
