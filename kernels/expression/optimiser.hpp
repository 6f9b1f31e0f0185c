#pragma once

#include "kernels/expression/graph.hpp"

namespace stencilsim::expression {

/// Rewrites a function, equal but for rounding, in fewer and cheaper operations, for a kernel that evaluates
/// it in every step. Sums are collected into fused multiply-adds, and powers are multiplied out. Uniform
/// factors are drawn together, so that the magnitudes of a user's units cancel in float64 before a kernel
/// meets them. Terms are not moved into or out of a `copy` or a `multiply_add`, so those keep their rounding.
/// An argument whose value is NaN shapes no code.
Function optimised(const Function& function);

}  // namespace stencilsim::expression
