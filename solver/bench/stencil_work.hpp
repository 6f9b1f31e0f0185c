// The library's stencils, as work to time.
#pragma once

#include "kernels/baselines/baselines.hpp"
#include "kernels/stencil/weights.hpp"

namespace stencilsim::bench {

struct StencilWork {
  Weights weights;
  /// How often each call applies the stencil. Several applications share launches.
  int applications = 1;

  /// Sets the work up on a periodic grid of side × side cells, filled with noise.
  template <class Real>
  [[nodiscard]] Work on(Device& device, int side) const;
};

}  // namespace stencilsim::bench
