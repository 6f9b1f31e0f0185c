#pragma once

#include "solver/phase_field/system/symbols.hpp"

namespace stencilsim::phase_field {

/// The adjoint of an operator: δ/δ(its argument) of the integral of weight × the operator.
using Adjoint = std::function<Expr(const Symbol& applied, Expr weight)>;

/// δF/δu for each of so many fields, where F is the integral of `density`.
std::vector<Expr> variation(Symbols& symbols, Expr density, int fields, const Adjoint& adjoint);

}  // namespace stencilsim::phase_field
