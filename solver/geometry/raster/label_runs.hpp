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

/// Appends a piece that is measured in cells of an axis. A periodic one gets it from −½ to the end of the
/// period.
void add_piece(LinePiece piece, const Axis& axis, bool wraps, std::vector<LinePiece>& pieces);

/// A run of one label, which begins where the previous run ends.
struct LabelRun {
  double end;
  Label label;
};

/// The runs of visible labels that fill `span`. Neighbouring runs differ in their labels. Sorts `pieces`.
std::vector<LabelRun> visible_runs(std::vector<LinePiece>& pieces, Label background, Interval span);

}  // namespace stencilsim
