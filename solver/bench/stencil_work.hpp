// The library's stencils, as work to time.
#pragma once

#include <cmath>

#include "kernels/baselines/baselines.hpp"
#include "kernels/stencil/weights.hpp"

namespace stencilsim::bench {

struct StencilWork {
  Weights weights;
  /// How often each call applies the stencil. Several applications share launches.
  int applications = 1;

  /// 3 if the weights reach along z, and otherwise 2.
  [[nodiscard]] int axes() const { return weights.reach().below + weights.reach().above > 0 ? 3 : 2; }
  /// The number of cells that each call updates.
  [[nodiscard]] double updates(int side) const { return std::pow(side, axes()) * applications; }
  /// Sets the work up on a periodic square or cube of this side, filled with noise.
  template <class Real>
  [[nodiscard]] Work on(Device& device, int side) const;
};

/// The 3D Laplacian of this order of accuracy: 2 gives 7 points, and 8 gives 25.
Weights laplacian_3d(int order);

}  // namespace stencilsim::bench
