#include "kernels/expression/derivative.hpp"

#include <numbers>

namespace stencilsim::expression {
namespace {

// These drop the terms that are 0 by construction, even where their other factor is not finite.
Expr plus(Expr a, Expr b) { return a.is_constant(0) ? b : b.is_constant(0) ? a : a + b; }

Expr times(Expr slope, Expr factor) {
  return slope.is_constant(0) ? slope : slope.is_constant(1) ? factor : slope * factor;
}

/// Like times(), for a partial derivative that may be infinite just where the slope is 0, as in
/// sqrt(max(c, 0)).
Expr chained(Expr slope, Expr partial) {
  return slope.node().op == Op::constant ? times(slope, partial) : apply(Op::chain, slope, partial);
}

/// The derivative of f = op(a) by a.
Expr unary_partial(Expr f, Expr a) {
  Graph& graph = f.graph();
  const Expr one = graph.constant(1);
  switch (f.node().op) {
    case Op::copy:
      return one;
    case Op::negate:
      return -one;
    case Op::abs:
      return apply(Op::choose, apply(Op::less, a, graph.constant(0)), -one, one);
    case Op::sqrt:
      return graph.constant(0.5) / f;
    case Op::exp:
      return f;
    case Op::log:
      return one / a;
    case Op::log10:
      return graph.constant(std::numbers::log10e) / a;
    case Op::tanh:
      return one - f * f;
    case Op::sinh:
      return apply(Op::cosh, a);
    case Op::cosh:
      return apply(Op::sinh, a);
    case Op::sin:
      return apply(Op::cos, a);
    case Op::cos:
      return -apply(Op::sin, a);
    case Op::tan:
      return one + f * f;
    case Op::asin:
      return one / apply(Op::sqrt, one - a * a);
    case Op::acos:
      return -one / apply(Op::sqrt, one - a * a);
    case Op::atan:
      return one / (one + a * a);
    case Op::erf:
      return graph.constant(2 * std::numbers::inv_sqrtpi) * apply(Op::exp, -(a * a));
    default:
      return graph.constant(0);
  }
}

Expr of_unary(Expr f, Expr a, Expr da) {
  const Op op = f.node().op;
  const Expr partial = unary_partial(f, a);
  if (partial.is_constant(0)) return partial;
  return op == Op::sqrt || op == Op::asin || op == Op::acos ? chained(da, partial) : times(da, partial);
}

Expr of_power(Expr f, Expr a, Expr b, Expr da, Expr db) {
  const Expr by_base = chained(b, apply(Op::power, a, b - f.graph().constant(1)));
  const bool is_smooth = b.is_uniform() && b.node().value >= 1;
  return plus(is_smooth ? times(da, by_base) : chained(da, by_base),
              times(db, apply(Op::chain, f, apply(Op::log, a))));
}

Expr of_binary(Expr f, Expr a, Expr b, Expr da, Expr db) {
  switch (f.node().op) {
    case Op::add:
      return plus(da, db);
    case Op::subtract:
      return plus(da, db.is_constant(0) ? db : -db);
    case Op::multiply:
      return plus(times(da, b), times(db, a));
    case Op::chain:
      return plus(chained(da, b), db.is_constant(0) ? db : chained(a, db));
    case Op::divide:
      return plus(da, times(db, -f)) / b;
    case Op::power:
      return of_power(f, a, b, da, db);
    case Op::mod:
      return plus(da, times(db, -apply(Op::floor, a / b)));
    case Op::min:
    case Op::max:
      return apply(Op::choose, apply(Op::equal, f, a), da, db);
    case Op::hypot:
      return plus(chained(da, a / f), chained(db, b / f));
    case Op::atan2:
      return plus(chained(da, b / (a * a + b * b)), chained(db, -a / (a * a + b * b)));
    default:
      return f.graph().constant(0);
  }
}

/// `slopes` has the derivatives of f's operands.
Expr of_node(Expr f, const std::vector<Expr>& slopes) {
  const Node node = f.node();
  const auto slope = [&](int i) { return slopes[node.operands[i]]; };
  const Expr a = f.operand(0);
  if (arity(node.op) == 1) return of_unary(f, a, slope(0));
  const Expr b = f.operand(1);
  if (arity(node.op) == 2) return of_binary(f, a, b, slope(0), slope(1));
  if (node.op == Op::choose) return apply(Op::choose, a, slope(1), slope(2));
  if (node.op == Op::within) return slope(0);
  return plus(plus(times(slope(0), b), times(slope(1), a)), slope(2));
}

}  // namespace

Expr derivative(Expr f, Expr variable) {
  Graph& graph = f.graph();
  std::vector<Expr> slopes(f.id() + 1, graph.constant(0));
  for (const int id : nodes_behind(graph, {f})) {
    const Node node = graph[id];
    bool depends = false;
    for (int i = 0; i < arity(node.op); ++i) depends |= !slopes[node.operands[i]].is_constant(0);
    if (id == variable.id()) {
      slopes[id] = graph.constant(1);
    } else if (depends) {
      slopes[id] = of_node({graph, id}, slopes);
    }
  }
  return slopes[f.id()];
}

}  // namespace stencilsim::expression
