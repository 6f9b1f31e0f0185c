// The instantaneous Kerr effect. With k = χ⁽³⁾/ε, Ampère's law gives the *linear field* G = E + k·|E|²·E,
// which is D/ε. A rule keeps G − E as a state, the *Kerr polarization*, and solves for E in each step.
#pragma once

#include <limits>

#include "kernels/core/portable.hpp"

namespace stencilsim::rules {

/// G over E, for a strength s = k·|G|²: the root of w³ − w² = s that is 1 for s = 0. Its error is below 10⁻⁶
/// from s = −0.1 to 10, and 2·10⁻⁴ at 100. Below s = −4/27 there is no such root. Below −1/4 and above 1000
/// this gives NaN, which ends the run.
template <class Real>
STENCILSIM_INLINE Real kerr_factor(Real strength) {
  Real factor = std::sqrt(std::sqrt(fused(Real{4}, strength, Real{1})));
  for_constants<2>([&]<int /*Newton step*/>() {
    factor -= fused(factor * factor, factor - 1, -strength) / (factor * fused(Real{3}, factor, Real{-2}));
  });
  return either(strength < 1000, factor, std::numeric_limits<Real>::quiet_NaN());
}

/// Splits a linear field into E and the Kerr polarization.
template <class Real>
STENCILSIM_INLINE void solve_kerr(Real linear_field, Real strength, Real& field, Real& polarization) {
  field = linear_field / kerr_factor(strength);
  polarization = linear_field - field;
}

}  // namespace stencilsim::rules
