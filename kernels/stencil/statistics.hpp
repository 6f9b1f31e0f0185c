#pragma once

#include "kernels/stencil/array.hpp"

namespace stencilsim {

/// A NaN in any cell makes every member NaN.
struct Statistics {
  double sum;
  double least;
  double greatest;
  double l1_norm;
  double l2_norm;
  double max_norm;
};

/// The statistics of the whole grid, in one pass and in float64. On one kind of device, the bits depend on
/// neither threads, ranks nor streaming. Waits for the device.
template <class Real>
Statistics statistics_of(const Array<Real>& array);

}  // namespace stencilsim
