// Stencils from formulas, for tests that nvcc does not compile.
#pragma once

#include <stencilsim/stencil.hpp>

namespace stencilsim {

/// It is not linear, and uses the corners of its reach, two constants and its cell's place.
Stencil<float> tangled_stencil(const Grid& grid, Margin reach, const Sides& sides);

}  // namespace stencilsim
