// Perfect conductors in TE, after Dey and Mittra: Faraday's law takes the open lengths and areas of cut
// cells.
#pragma once

#include "solver/fdtd/media/media.hpp"
#include "solver/fdtd/media/open_cell.hpp"

namespace stencilsim::fdtd {

class ConformalTe {
 public:
  explicit ConformalTe(Media& media) : media_(media), cells_(media.grid().points().height) {}

  /// Looks at the cell to the north-east of a node. Threads may survey different rows.
  void survey(int x, int y, const Patch& patch);
  /// Sets the edges and the areas, once all cells near metal have been surveyed.
  void apply();

 private:
  [[nodiscard]] OpenCell cell(int x, int y) const;
  /// Gives a cell's west or south edge the material that it has outside the metal.
  void relabel_edge(int x, int y, int axis, const OpenCell& cell, const Patch& patch);
  void set_edge(int x, int y, int axis);

  Media& media_;
  SparseRows<OpenCell> cells_;
};

}  // namespace stencilsim::fdtd
