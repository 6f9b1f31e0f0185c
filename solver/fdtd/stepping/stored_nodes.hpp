// The split nodes as a rank stores them: in the real and the imaginary part, in the margins and in the halo.
#pragma once

#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/rules/te.hpp"
#include "solver/fdtd/stepping/coefficients.hpp"

namespace stencilsim::fdtd {

/// Enters the split nodes into the features of a slab's stored rows.
void place_nodes(FeatureMap& features, const Coefficients& coefficients, const Slab& slab);

/// The rule's table of branches, for the nodes that place_nodes() has entered.
template <class Real>
std::vector<rules::Branch<Real>> branch_table(const Grid& grid, const Coefficients& coefficients,
                                              const YeeGrid& yee_grid);

}  // namespace stencilsim::fdtd
