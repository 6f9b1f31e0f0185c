// Finds which label is visible where, along a line on which shapes overlap.
#pragma once

#include <vector>

#include "solver/geometry/raster/label_grid.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// The part of a line that one shape covers.
struct LinePiece {
  Interval x;
  /// A piece of higher rank covers one of lower rank.
  std::size_t rank;
  Label label;
};

/// A run of one label, which begins where the previous run ends.
struct LabelRun {
  double end;
  Label label;
};

/// The runs of visible labels that fill `span`. Neighbouring runs differ in their labels. Sorts `pieces`.
std::vector<LabelRun> visible_runs(std::vector<LinePiece>& pieces, Label background, Interval span);

}  // namespace stencilsim
