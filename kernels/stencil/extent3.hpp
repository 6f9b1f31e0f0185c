#pragma once

#include <cstdint>

namespace stencilsim {

/// The cells of a 3D grid along x, y and z.
struct Extent3 {
  /// No aggregate, so that two numbers in braces can only mean an Extent.
  constexpr Extent3(int along_x, int along_y, int along_z)
      : width(along_x), height(along_y), depth(along_z) {}

  int width;
  int height;
  int depth;

  [[nodiscard]] constexpr std::int64_t cells() const { return std::int64_t{width} * height * depth; }
};

}  // namespace stencilsim
