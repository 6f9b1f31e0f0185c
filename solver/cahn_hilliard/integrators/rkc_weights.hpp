// The second-order Runge-Kutta-Chebyshev method (Sommeijer, Shampine and Verwer, 1998), with damping 2/13.
// Its stable step grows as the square of the number of stages.
#pragma once

#include <vector>

#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim::cahn_hilliard {

/// More stages would lose too much to rounding, which grows as the square of their number.
inline constexpr int max_rkc_stages = 5000;

/// The number of stages that keeps a step stable. `stiffness` is the step times the spectral radius.
double rkc_stages_for(double stiffness);
/// The largest stiffness for which this many stages are stable.
double rkc_stiffness_for(int stages);

/// Each stage's weights, for a step of length 1.
std::vector<rules::RkcWeights<double>> rkc_weights(int stages);

}  // namespace stencilsim::cahn_hilliard
