// The pixels of a design, and what its result has to obey.
#pragma once

#include <vector>

#include "solver/geometry/mesh.hpp"

namespace stencilsim::design {

/// A number for each pixel, row by row from the lowest.
using Density = std::vector<double>;

struct Mirrors {
  bool x = false;
  bool y = false;
  bool diagonal = false;
};

struct PixelGrid {
  /// Its cells are the pixels. An axis is periodic if the design spans a whole period.
  Mesh mesh;
  Mirrors mirrors = {};
  /// The least width of solid and of void; 0 for none.
  double feature = 0;

  [[nodiscard]] int width() const { return mesh.x().cells; }
  [[nodiscard]] int height() const { return mesh.y().cells; }
  [[nodiscard]] int size() const { return width() * height(); }
  /// The index of a pixel, or of its image across a periodic side. It is −1 outside.
  [[nodiscard]] int index(int x, int y) const;
  /// The sets of pixels that the mirrors map onto each other.
  [[nodiscard]] std::vector<std::vector<int>> orbits() const;
};

}  // namespace stencilsim::design
