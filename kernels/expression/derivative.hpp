#pragma once

#include "kernels/expression/graph.hpp"

namespace stencilsim::expression {

/// The exact derivative of `f` by a variable. At a kink it is that of one side, and at a jump it is 0.
Expr derivative(Expr f, Expr variable);

/// `weight` times the derivatives of `f` by all variables that are `wanted`, by their numbers. It goes from
/// `f` back to the variables, so they share their work. The root of several variables has the slope 0 at 0.
std::map<int, Expr> gradient(Expr f, Expr weight, const std::function<bool(int variable)>& wanted);

}  // namespace stencilsim::expression
