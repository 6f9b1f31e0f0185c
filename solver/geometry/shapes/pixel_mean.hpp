#pragma once

#include "solver/geometry/shapes/image.hpp"

namespace stencilsim {

struct PixelMean {
  /// The mean of the pixels, weighted by their overlap with the box. NaN if there are none.
  double value;
  /// The share of the box that the pixels cover. Exactly 1 if they leave nothing open.
  double cover;
};

/// The mean of the pixels in a box, skipping those that are NaN. A box within one pixel gets exactly that
/// pixel's value.
PixelMean mean_of_pixels(const Image& image, const std::array<Interval, 3>& box);

}  // namespace stencilsim
