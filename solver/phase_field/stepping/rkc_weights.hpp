// The second-order Runge-Kutta-Chebyshev method (Sommeijer, Shampine and Verwer, 1998), with damping 2/13.
// Its stable step grows as the square of the number of stages.
#pragma once

#include <vector>

#include "kernels/rules/rkc.hpp"

namespace stencilsim::phase_field {

/// More stages would lose too much to rounding, which grows as the square of their number.
inline constexpr int max_rkc_stages = 5000;

/// The number of stages that keeps a step stable. `stiffness` is the step times the spectral radius.
double rkc_stages_for(double stiffness);
/// The largest stiffness for which this many stages are stable.
double rkc_stiffness_for(int stages);

/// Each stage's weights, for a step of this length.
std::vector<rules::RkcWeights<double>> rkc_weights(int stages, double step);
/// The share of the step at which each stage takes its rate.
std::vector<double> rkc_times(int stages);

}  // namespace stencilsim::phase_field
