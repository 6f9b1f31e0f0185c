// Cut edges and split nodes can be stiffer than whole ones. These bounds say how much inertia the main field
// needs beside them, so that the CFL limit of the uncut grid still holds. They are in the rules' units.
#pragma once

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

class LocalLimits {
 public:
  explicit LocalLimits(const Space& space);

  /// In TM, the least ε' of a node at the Nyquist frequency. It is 0 away from metal.
  [[nodiscard]] double least_permittivity(int x, int y) const;
  /// In TE, the least 1/reluctance of a cell. It is 0 away from metal and split nodes.
  [[nodiscard]] double least_permeability(int x, int y) const;
  /// Whichever of these holds for the main field, as a relative ε or μ.
  [[nodiscard]] double least_inertia(int x, int y) const;

 private:
  void share_out_split_nodes();
  /// What an edge that is not assigned asks of either of its cells.
  [[nodiscard]] double load_of(const Component& edge, int x, int y) const;

  const Space& space_;
  double scale_;
  /// The E coefficient of the fastest material.
  double top_coefficient_ = 0;
  /// MaterialMap::has_cut_cells() of each row, which every point asks for.
  std::vector<bool> has_cut_cells_;
  /// What each split node asks of the cells to its north-east, north-west, south-east and south-west.
  SparseRows<std::array<double, 4>> split_loads_;
};

}  // namespace stencilsim::fdtd
