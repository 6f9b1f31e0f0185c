#pragma once

#include "solver/case/formula/parser.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// Adds the entries of a `params` map to a scope. They may use one another in any order.
void define_params(const Node& params, Scope& scope, Diagnostics& diagnostics);

}  // namespace stencilsim
