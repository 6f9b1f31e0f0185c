#include "kernels/expression/angles.hpp"

#include <cmath>

namespace stencilsim::expression {
namespace {

constexpr int highest_multiple = 32;
constexpr int deepest_search = 6;

/// multiple·arctangent + offset.
struct Angle {
  Expr arctangent;
  double multiple;
  Expr offset;
};

struct Direction {
  Expr cosine;
  Expr sine;
};

std::optional<Angle> as_angle(Expr value, int depth) {
  const Op op = value.node().op;
  Graph& graph = value.graph();
  if (op == Op::atan2) return Angle{value, 1, graph.constant(0)};
  const bool is_sum = op == Op::add || op == Op::subtract;
  if (depth == 0 || !(is_sum || op == Op::negate || op == Op::multiply)) return std::nullopt;
  for (int i = 0; i < arity(op); ++i) {
    const std::optional<Angle> inner = as_angle(value.operand(i), depth - 1);
    if (!inner) continue;
    const Expr other = op == Op::negate ? graph.constant(-1) : value.operand(1 - i);
    if (is_sum) {
      return Angle{inner->arctangent, op == Op::subtract && i == 1 ? -inner->multiple : inner->multiple,
                   i == 0 ? apply(op, inner->offset, other) : apply(op, other, inner->offset)};
    }
    if (other.is_uniform())
      return Angle{inner->arctangent, inner->multiple * other.node().value, times(inner->offset, other)};
  }
  return std::nullopt;
}

Direction turned(Direction a, Direction b) {
  return {a.cosine * b.cosine - a.sine * b.sine, a.sine * b.cosine + a.cosine * b.sine};
}

/// The direction of n·atan2(y, x), for n above 0. Even multiples need no root.
Direction direction_of(int n, Expr y, Expr x) {
  const Expr inverse = apply(Op::inverse_or_zero, y * y + x * x);
  if (n == 1) {
    const Expr root = apply(Op::sqrt, inverse);
    return {choose(inverse, x * root, x.graph().constant(1)), y * root};
  }
  if (n == 2) return {1 - 2 * (y * (y * inverse)), 2 * (x * (y * inverse))};
  if (n % 2 == 1) return turned(direction_of(n - 1, y, x), direction_of(1, y, x));
  const auto [cosine, sine] = direction_of(n / 2, y, x);
  return {1 - 2 * (sine * sine), 2 * (sine * cosine)};
}

std::optional<Direction> direction_of(Expr value) {
  const std::optional<Angle> angle = as_angle(value, deepest_search);
  const double size = angle ? std::abs(angle->multiple) : 0;
  if (!(size >= 1 && size <= highest_multiple && size == std::round(size))) return std::nullopt;
  Direction found =
      direction_of(static_cast<int>(size), angle->arctangent.operand(0), angle->arctangent.operand(1));
  if (angle->multiple < 0) found.sine = -found.sine;
  return turned(found, {apply(Op::cos, angle->offset), apply(Op::sin, angle->offset)});
}

}  // namespace

std::vector<Expr> without_angles(std::vector<Expr> expressions) {
  Graph& graph = expressions.front().graph();
  Substitution rewrite(
      graph, [](Expr node) { return node.is_uniform() ? std::optional(node) : std::nullopt; },
      [&](Op op, std::span<const Expr> operands) {
        const auto direction = op == Op::sin || op == Op::cos ? direction_of(operands[0]) : std::nullopt;
        if (!direction) return graph.apply(op, operands);
        return op == Op::sin ? direction->sine : direction->cosine;
      });
  for (Expr& expression : expressions) expression = rewrite(expression);
  return expressions;
}

}  // namespace stencilsim::expression
