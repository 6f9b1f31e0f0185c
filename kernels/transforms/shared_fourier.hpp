#pragma once

#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/team.hpp"

namespace stencilsim {

/// A range of a spectrum's columns (kx), laid out as in Fourier.
struct SpectrumColumns {
  int first;
  int count;
  std::vector<double> values;
};

/// The 2D transform, on the host, of a grid whose rows are shared among ranks. Each rank passes its own rows,
/// `pitch` apart, and gets a share of the columns. With `folds_rows`, the rows are reordered as Samples does
/// between walls.
SpectrumColumns shared_fourier(Team& team, Extent extent, const double* own_rows, int pitch, bool folds_rows);

}  // namespace stencilsim
