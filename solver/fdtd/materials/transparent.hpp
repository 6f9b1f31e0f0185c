// Lossless poles far from the band cost time steps, memory and a quiet absorber, yet within it they only add
// a constant and a gentle slope.
#pragma once

#include <vector>

#include "solver/fdtd/grid/band.hpp"
#include "solver/fdtd/materials/material.hpp"

namespace stencilsim::fdtd {

/// Replaces lossless poles far from the band by a constant and one undamped pole well above the band, whose
/// frequency all materials share. Within the band ε changes by at most 10⁻³ of itself, and by at most a
/// quarter of the error that the grid itself makes in the densest material. Poles that this tolerance needs
/// are kept.
std::vector<Material> with_far_poles_reduced(const std::vector<Material>& materials, const Band& band,
                                             const Mesh& mesh, const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
