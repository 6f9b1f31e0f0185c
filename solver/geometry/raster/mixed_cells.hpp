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
  /// The mean gradient of its indicator: the normal into it, times the length of its edge.
  Point gradient = {};
  /// The same without signs, which a film with two faces does not cancel.
  Point variation = {};
};

struct MixedCell {
  /// Among the offsets that were asked for.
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
