// The function `fractal`: a random field with a power-law spectrum.
#pragma once

#include <algorithm>
#include <span>

#include "kernels/expression/graph.hpp"

namespace stencilsim {

/// fractal(x, y, LENGTH, DIMENSION, SEED), written out in ordinary operations, so that it runs wherever a
/// formula does. Throws FormulaError unless the last three are constants within their limits.
expression::Expr fractal_field(std::span<const expression::Expr> arguments);

/// Whether a node of a formula is the result of fractal_field(). That is continuous, whatever its parts are.
inline bool is_fractal(const expression::Node& node) { return node.op == expression::Op::copy; }
inline bool has_fractal(const expression::Function& formula) {
  return std::ranges::any_of(formula.nodes, is_fractal);
}

}  // namespace stencilsim
