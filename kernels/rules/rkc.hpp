// A stage of the Runge-Kutta-Chebyshev method, for compiled and for generated rules.
#pragma once

#include "kernels/core/portable.hpp"

namespace stencilsim::rules {

/// A stage's change from the step's start is this mix of the last two stages' changes and of two rates. On
/// changes, weights that do not quite sum to one cannot make the mass drift. A change from before the first
/// stage has the weight 0, so any finite number will do for it.
template <class Number>
struct alignas(16) RkcWeights {
  Number last;
  Number older;
  Number rate;
  Number start_rate;

  STENCILSIM_INLINE void advance(Number& change, Number& older_change, Number rate_now,
                                 Number rate_at_start) const {
    const Number known = fused(last, change, fused(older, older_change, start_rate * rate_at_start));
    older_change = change;
    change = fused(rate, rate_now, known);
  }
};

}  // namespace stencilsim::rules
