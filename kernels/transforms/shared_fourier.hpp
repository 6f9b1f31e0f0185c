#pragma once

#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/team.hpp"
#include "kernels/transforms/mode_maps.hpp"

namespace stencilsim {

/// A range of a spectrum's columns (kx), laid out as in Fourier.
struct SpectrumColumns {
  int first;
  int count;
  std::vector<double> values;
};

/// The transform, on the host, of a grid whose rows are shared among ranks. Each rank passes its own rows,
/// `pitch` apart and folded along x alone, and gets a share of the columns.
SpectrumColumns shared_fourier(Team& team, const ModeAxes& axes, std::span<const double> own_rows, int pitch);

}  // namespace stencilsim
