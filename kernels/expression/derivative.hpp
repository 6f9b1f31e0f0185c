#pragma once

#include "kernels/expression/graph.hpp"

namespace stencilsim::expression {

/// The exact derivative of `f` by a variable. At a kink it is that of one side, and at a jump it is 0.
Expr derivative(Expr f, Expr variable);

}  // namespace stencilsim::expression
