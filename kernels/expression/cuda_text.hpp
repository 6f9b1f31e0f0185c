#pragma once

#include <string>

#include "kernels/expression/graph.hpp"

namespace stencilsim::expression {

/// A function as C++ statements that define `const T vN` for its node N, where T is float64 if `is_wide`.
/// leaf(node) spells the variables, and the uniform nodes that varying ones read: the host has worked out all
/// that is behind those. Where it gives nothing, the node's value is written out.
std::string cuda_statements(const Function& function, bool is_wide,
                            const std::function<std::optional<std::string>(const Node&)>& leaf);

}  // namespace stencilsim::expression
