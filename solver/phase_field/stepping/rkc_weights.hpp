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
/// Shu and Osher's method of third order has three stages of the same form. Unlike RKC, it does not amplify
/// oscillations.
std::vector<rules::RkcWeights<double>> third_order_weights(double step);
/// The stiffness up to which it is stable, for decay and for oscillation.
inline constexpr double third_order_decay_limit = 2.5;
inline constexpr double third_order_wave_limit = 1.7;

/// The share of the step at which each stage takes its rate, from the weights for a step of 1.
std::vector<double> stage_times(const std::vector<rules::RkcWeights<double>>& stages);

}  // namespace stencilsim::phase_field
