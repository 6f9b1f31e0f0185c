// Exact derivatives of a formula of one variable, and its coefficients if it is a polynomial.
#pragma once

#include <optional>
#include <vector>

#include "solver/case/formula/formula.hpp"

namespace stencilsim {

/// A function's value and its first two derivatives, at one point.
struct Jet {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

Jet differentiate(const Formula& formula, double x);

/// In rising powers of u, where x = middle + radius·u. Empty unless the formula is written as a polynomial,
/// of at most this many terms.
std::optional<std::vector<double>> expand(const Formula& formula, double middle, double radius,
                                          std::size_t most_terms);

}  // namespace stencilsim
