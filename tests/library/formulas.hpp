// Stencils from formulas, for tests that nvcc does not compile.
#pragma once

#include <stencilsim/stencil.hpp>

namespace stencilsim {

/// A nonlinear stencil that uses the corners of its reach, two constants and its cell's position.
Stencil<float> tangled_stencil(const Grid& grid, Margin reach, const Sides& sides);

}  // namespace stencilsim
