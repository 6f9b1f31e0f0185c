#pragma once

#include "solver/fdtd/stepping/coefficients.hpp"

namespace stencilsim::fdtd {

/// Tells a slab's map where the E coefficient, the conductances and the poles change from cell to cell.
void mark_variations(FeatureMap& features, const Coefficients& coefficients, const Slab& slab, int threads);

}  // namespace stencilsim::fdtd
