// The operations of an expression graph. Each is written once, here, for points, rows and generated kernels.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "kernels/expression/elementary.hpp"

namespace stencilsim::expression {

/// Operations are ordered by the number of their operands.
enum class Op : std::uint8_t {
  constant,
  /// A number that is the same in every cell, but is no part of a generated kernel's source.
  argument,
  variable,

  copy,
  negate,
  logical_not,
  abs,
  sign,
  floor,
  ceil,
  round,
  /// 0 for a number that is negative or NaN.
  positive_part,
  /// 1/a, but 0 for an `a` that is below the smallest normal number.
  inverse_or_zero,
  sqrt,
  exp,
  log,
  log10,
  tanh,
  sinh,
  cosh,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  erf,

  add,
  subtract,
  multiply,
  divide,
  power,
  /// A product that is 0 if its first factor is, whatever the second. The chain rule needs it.
  chain,
  mod,
  min,
  max,
  hypot,
  atan2,
  less,
  less_or_equal,
  equal,
  not_equal,
  logical_and,
  /// Whether the whole number a has a bit of the constant b.
  has_flag,
  logical_or,

  multiply_add,
  /// a ? b : c.
  choose,
  /// a if it lies in [b, c], and otherwise NaN.
  within,
};

inline constexpr int op_count = static_cast<int>(Op::within) + 1;

constexpr int arity(Op op) { return op < Op::copy ? 0 : op < Op::add ? 1 : op < Op::multiply_add ? 2 : 3; }

/// Whether an operation is left to the C library, or to CUDA's. Those do not vectorise, and differ in the
/// last bits.
constexpr bool calls_library(Op op) {
  return (op >= Op::sinh && op <= Op::erf) || op == Op::log10 || op == Op::power || op == Op::atan2;
}

/// Whether a whole number has a bit set. Adding the scale puts both numbers into the lowest bits.
template <class Real>
STENCILSIM_INLINE bool has_flag(Real flags, Real flag) {
  constexpr Real scale = Floating<Real>::integer_scale;
  return (static_cast<std::uint32_t>(tag_in(flags + scale)) &
          static_cast<std::uint32_t>(tag_in(flag + scale) ^ tag_in(scale))) != 0;
}

template <Op op, class Real>
STENCILSIM_INLINE Real evaluate_unary(Real a) {
  switch (op) {
    case Op::negate:
      return -a;
    case Op::logical_not:
      return std::isnan(a) ? a : Real(a == 0);
    case Op::abs:
      return std::abs(a);
    case Op::sign:
      return std::abs(a) > 0 ? std::copysign(Real{1}, a) : a;
    case Op::floor:
      return std::floor(a);
    case Op::ceil:
      return std::ceil(a);
    case Op::round:
      return std::round(a);
    case Op::positive_part:
      return a > 0 ? a : 0;
    case Op::inverse_or_zero:
      return a < std::numeric_limits<Real>::min() ? 0 : 1 / a;
    case Op::sqrt:
      return std::sqrt(a);
    case Op::exp:
      return exponential(a);
    case Op::log:
      return logarithm(a);
    case Op::log10:
      return std::log10(a);
    case Op::tanh:
      return hyperbolic_tangent(a);
    case Op::sinh:
      return std::sinh(a);
    case Op::cosh:
      return std::cosh(a);
    case Op::sin:
      return std::sin(a);
    case Op::cos:
      return std::cos(a);
    case Op::tan:
      return std::tan(a);
    case Op::asin:
      return std::asin(a);
    case Op::acos:
      return std::acos(a);
    case Op::atan:
      return std::atan(a);
    case Op::erf:
      return std::erf(a);
    default:
      return a;
  }
}

/// A NaN must reach the check of a formula's result, not vanish in a comparison.
template <class Real>
STENCILSIM_INLINE Real unless_nan(Real a, Real b, Real result) {
  result = std::isnan(a) ? a : result;
  return std::isnan(b) ? b : result;
}

template <Op op, class Real>
STENCILSIM_INLINE Real evaluate_binary(Real a, Real b) {
  const Real zero = 0;
  const Real one = 1;
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::power:
      return b == 2 ? a * a : std::pow(a, b);
    case Op::chain:
      return a == 0 ? zero : a * b;
    case Op::mod:
      return a - b * std::floor(a / b);
    case Op::min:
      return unless_nan(a, b, b < a ? b : a);
    case Op::max:
      return unless_nan(a, b, a < b ? b : a);
    case Op::hypot:
      return hypotenuse(a, b);
    case Op::atan2:
      return a == 0 && b == 0 ? zero : std::atan2(a, b);
    case Op::less:
      return unless_nan(a, b, a < b ? one : zero);
    case Op::less_or_equal:
      return unless_nan(a, b, a <= b ? one : zero);
    case Op::equal:
      return unless_nan(a, b, a == b ? one : zero);
    case Op::not_equal:
      return unless_nan(a, b, a != b ? one : zero);
    case Op::logical_and:
      return a == 0 || b == 0 ? zero : unless_nan(a, b, one);
    case Op::has_flag:
      return has_flag(a, b) ? one : zero;
    default:
      return std::abs(a) > 0 || std::abs(b) > 0 ? one : unless_nan(a, b, zero);
  }
}

template <Op op, class Real>
STENCILSIM_INLINE Real evaluate(Real a, [[maybe_unused]] Real b = 0, [[maybe_unused]] Real c = 0) {
  if constexpr (arity(op) < 2) {
    return evaluate_unary<op>(a);
  } else if constexpr (arity(op) == 2) {
    return evaluate_binary<op>(a, b);
  } else if constexpr (op == Op::multiply_add) {
    return fused(a, b, c);
  } else if constexpr (op == Op::choose) {
    const Real chosen = a != 0 ? b : c;
    return std::isnan(a) ? a : chosen;
  } else {
    const Real checked = a < b ? std::numeric_limits<Real>::quiet_NaN() : a;
    return a > c ? std::numeric_limits<Real>::quiet_NaN() : checked;
  }
}

}  // namespace stencilsim::expression
