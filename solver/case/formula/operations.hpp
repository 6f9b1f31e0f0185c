// The operators and functions that a formula may name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kernels/expression/graph.hpp"

namespace stencilsim {

/// How the dimension of a result follows from those of the arguments.
enum class DimensionRule : std::uint8_t {
  plain,
  kept,
  compared,
  product,
  quotient,
  power,
  root,
  chosen,
  sampled
};

struct Operation {
  std::string_view name;
  int arity;
  DimensionRule dimension_rule;
  expression::Expr (*build)(std::span<const expression::Expr> arguments);
};

std::span<const Operation> operations();

}  // namespace stencilsim
