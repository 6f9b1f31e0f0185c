#pragma once

#include <string>

#include "solver/case/node.hpp"

namespace stencilsim {

/// Applies KEY=VALUE to a case. KEY is a param, or a dotted path; VALUE is YAML.
void apply_override(Node& root, const std::string& assignment, Diagnostics& diagnostics);

}  // namespace stencilsim
