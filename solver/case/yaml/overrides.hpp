#pragma once

#include <string>
#include <vector>

#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// Applies KEY=VALUE to a case. KEY is a param, or a dotted path; VALUE is YAML. `top_keys` are
/// the keys that a case can have.
void apply_override(Node& root, const std::string& assignment, const std::vector<std::string>& top_keys,
                    Diagnostics& diagnostics);

}  // namespace stencilsim
