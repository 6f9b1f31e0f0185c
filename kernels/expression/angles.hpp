#pragma once

#include "kernels/expression/graph.hpp"

namespace stencilsim::expression {

/// Rewrites the sines and cosines of whole multiples of atan2(y, x), as an anisotropy has them, in terms of x
/// and y. That spares three calls of the C library, and vectorises.
std::vector<Expr> without_angles(std::vector<Expr> expressions);

}  // namespace stencilsim::expression
