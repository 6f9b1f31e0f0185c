// Finds the cells through which a scene's edges run, and what they hold.
#pragma once

#include <functional>
#include <span>

#include "solver/geometry/raster/scene.hpp"

namespace stencilsim {

/// One label's part of a cell. Lengths are in cells.
struct Share {
  Label label;
  double fraction = 0;
  /// The mean gradient of the label's indicator function: the normal into the label, times the length of its
  /// edge.
  Point gradient = {};
  /// Like `gradient`, but summed without signs, so that the two faces of a film do not cancel.
  Point variation = {};
};

struct MixedCell {
  /// The index of the cell's offset among those passed to find_mixed_cells().
  int lattice;
  int x;
  int y;
  std::span<const Share> shares;
};

/// Visits each cell with more than one label, around the points origin + ((x, y) + offset)·spacing. Offsets
/// are 0 or ½. One thread visits a row's cells, from left to right. A cell on a wall is its inner half.
void find_mixed_cells(const Scene& scene, Extent points, std::span<const Point> offsets, int threads,
                      const std::function<void(const MixedCell&)>& visit);

}  // namespace stencilsim
