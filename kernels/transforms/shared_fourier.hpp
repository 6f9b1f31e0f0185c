#pragma once

#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/team.hpp"

namespace stencilsim {

/// Some of the kx of a spectrum, laid out as in Fourier.
struct SpectrumColumns {
  int first;
  int count;
  std::vector<double> values;
};

/// The 2D transform of a grid whose rows the ranks share, on the host. Each gives its rows, `pitch` apart,
/// and gets a share of the columns. With `folds_rows`, the rows are taken in the order that Samples has
/// between walls.
SpectrumColumns shared_fourier(Team& team, Extent extent, const double* own_rows, int pitch, bool folds_rows);

}  // namespace stencilsim
