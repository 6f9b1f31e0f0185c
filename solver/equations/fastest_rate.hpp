#pragma once

#include "solver/phase_field/stepping/control.hpp"
#include "solver/phase_field/stepping/dynamics.hpp"

namespace stencilsim::equations {

using namespace phase_field;

struct FastestRate {
  /// The spectral radius of the Jacobian, to within a few per cent.
  double radius = 0;
  /// The field of the state in which it shows.
  std::size_t field = 0;
  int evaluations = 0;
  /// For each field, about how much the rounding of the state changes its rate.
  std::vector<double> noise;
};

/// Numbers below this, as in the far tail of a pulse, are too close to underflow to be followed.
inline double negligible_size(double rounding) { return std::pow(rounding, 5); }

/// Works by the power method, from how the rates answer small perturbations of the state. Those are
/// finite, so a term that jumps, as an anisotropy does where a field is flat, does not count as stiff. They
/// are measured by their largest value, so that one stiff cell shows at once.
template <class Real>
FastestRate find_fastest_rate(const Workspace<Real>& space, Dynamics<Real>& dynamics,
                              const Moment<Real>& moment);

}  // namespace stencilsim::equations
