// Most cells are like their neighbour, so coefficients are worked out once for each run of equal cells.
#pragma once

#include <vector>

#include "solver/fdtd/recording/setup.hpp"

namespace stencilsim::fdtd {

/// Finds runs of cells that have the same coefficients. It relies on those depending on nothing but the
/// media, the absorber, the walls and the hard sources, and on those only up to one cell away.
class EqualCells {
 public:
  /// The stored columns from `first` to before `end`, which are all like the Yee grid's column x.
  struct Run {
    int first;
    int end;
    int x;
  };

  EqualCells(const Setup& setup, const BlochAxis& stored);

  /// The runs that make up a row of the Yee grid, from left to right.
  [[nodiscard]] std::vector<Run> runs(int y) const;

 private:
  const Space& space_;
  /// The Yee grid's column in each stored one.
  std::vector<int> columns_;
  /// The changes that all rows have, marked as by Media::mark_changes().
  std::vector<char> common_changes_;
};

}  // namespace stencilsim::fdtd
