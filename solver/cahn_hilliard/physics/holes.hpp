// Holes: single values of c at which a formula is 0/0 or 0·∞, although its function is sound on both sides.
// c²·√|c| has one in its slope at 0, and a painted field holds just such round values.
#pragma once

#include <vector>

#include "solver/cahn_hilliard/physics/free_energy.hpp"

namespace stencilsim::cahn_hilliard {

/// The values within a range at which a formula is likely to go wrong: round numbers, the formula's own
/// numbers, and ever smaller ones whose powers underflow.
std::vector<double> awkward_points(const Formula& formula, Range range);

/// A formula of c, with a straight line across each of its holes within the range. The line reaches
/// `half_width` to either side.
Formula bridged(const Formula& formula, Range range, double half_width);

}  // namespace stencilsim::cahn_hilliard
