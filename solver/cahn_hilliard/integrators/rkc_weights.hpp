// The second-order Runge-Kutta-Chebyshev method (Sommeijer, Shampine and Verwer, 1998), with damping 2/13.
// Its stable step grows as the square of the number of stages.
#pragma once

#include <vector>

#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim::cahn_hilliard {

/// More would lose too much to rounding, which grows as the square of the stages.
inline constexpr int max_rkc_stages = 5000;

/// `stiffness` is the step times the spectral radius.
double rkc_stages_for(double stiffness);
/// The most that this many stages can take.
double rkc_stiffness_for(int stages);

/// For a step of 1.
std::vector<rules::RkcWeights<double>> rkc_weights(int stages);

}  // namespace stencilsim::cahn_hilliard
