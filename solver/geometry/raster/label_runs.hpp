// What shows along a line on which shapes overlap.
#pragma once

#include <vector>

#include "solver/geometry/raster/label_grid.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// The part of a line that one shape covers.
struct LinePiece {
  Interval x;
  /// Later shapes cover earlier ones.
  std::size_t rank;
  Label label;
};

/// One label, from the end of the run before it.
struct LabelRun {
  double end;
  Label label;
};

/// The runs that fill `span`. Neighbours differ in their labels. The pieces get sorted.
std::vector<LabelRun> visible_runs(std::vector<LinePiece>& pieces, Label background, Interval span);

}  // namespace stencilsim
