#pragma once

#include <functional>
#include <span>
#include <vector>

namespace stencilsim::design {

/// Returns a function's value at a point, and fills in its gradient.
using Landscape = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// False in a build without NLopt.
bool can_ascend();

/// Climbs from `start` by L-BFGS, with each variable between 0 and 1. It ends after so many evaluations, or
/// when it gets no further. The same values lead to the same points, bit for bit. What `landscape` throws is
/// passed on.
void ascend(std::vector<double> start, int evaluations, Landscape landscape);

}  // namespace stencilsim::design
