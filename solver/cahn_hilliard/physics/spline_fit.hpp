// Fits the pieces of a rules::Spline to a function.
#pragma once

#include <functional>
#include <vector>

#include "solver/cahn_hilliard/physics/free_energy.hpp"

namespace stencilsim::cahn_hilliard {

struct SplineFit {
  double offset = 0;
  int octave_bits = 0;
  std::vector<rules::Cubic<double>> pieces;
  /// Whether it follows the function closely, but for a few kinks or singular points.
  bool is_faithful = false;
};

/// Each piece has the function's exact value and slope at both ends. They are made as fine as it needs.
SplineFit fit_spline(const std::function<Jet(double)>& function, Range range);

}  // namespace stencilsim::cahn_hilliard
