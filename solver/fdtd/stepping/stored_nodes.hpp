// The split nodes as a rank stores them: on each sheet, in its margins and in its halo.
#pragma once

#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/rules/te.hpp"
#include "solver/fdtd/stepping/coefficients.hpp"

namespace stencilsim::fdtd {

/// Enters them into the features of a slab's stored rows.
void place_nodes(FeatureMap& features, const Coefficients& coefficients, const Slab& slab);

/// The rule's table for the nodes that were placed so.
template <class Real>
std::vector<rules::Branch<Real>> branch_table(const Grid& grid, const Coefficients& coefficients,
                                              const YeeGrid& yee_grid);

}  // namespace stencilsim::fdtd
