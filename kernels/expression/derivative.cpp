#include "kernels/expression/derivative.hpp"

#include <numbers>
#include <ranges>

namespace stencilsim::expression {
namespace {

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
    case Op::positive_part:
      return apply(Op::less, graph.constant(0), f);
    case Op::inverse_or_zero:
      return -(f * f);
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
    case Op::atan2: {
      const Expr inverse = apply(Op::inverse_or_zero, a * a + b * b);
      return plus(times(da, b * inverse), times(db, -a * inverse));
    }
    default:
      return f.graph().constant(0);
  }
}

/// slope(i) is the derivative of f's operand i.
Expr of_node(Expr f, const std::function<Expr(int operand)>& slope) {
  const Node node = f.node();
  const Expr a = f.operand(0);
  if (arity(node.op) == 1) return of_unary(f, a, slope(0));
  const Expr b = f.operand(1);
  if (arity(node.op) == 2) return of_binary(f, a, b, slope(0), slope(1));
  if (node.op == Op::choose) return apply(Op::choose, a, slope(1), slope(2));
  if (node.op == Op::within) return slope(0);
  return plus(plus(times(slope(0), b), times(slope(1), a)), slope(2));
}

/// The derivative of f by one of its operands. Where that would be infinite at 0, it is 0 there.
Expr finite_partial(Expr f, int operand) {
  Graph& graph = f.graph();
  const Op op = f.node().op;
  if (op == Op::sqrt) return 0.5 * apply(Op::inverse_or_zero, f);
  if (op == Op::hypot) return f.operand(operand) * apply(Op::inverse_or_zero, f);
  const Expr partial = of_node(f, [&](int i) { return graph.constant(i == operand ? 1 : 0); });
  const bool is_root =
      op == Op::power && operand == 0 && f.operand(1).is_uniform() && f.operand(1).node().value < 1;
  return is_root ? choose(f.operand(0), partial, graph.constant(0)) : partial;
}

constexpr int no_variable = -1;
constexpr int several_variables = -2;

/// For each node, the one wanted variable on which it depends, or one of the two values above.
std::vector<int> find_sole_variables(const Graph& graph, const std::vector<int>& ids,
                                     const std::function<bool(int)>& wanted) {
  std::vector<int> sole(ids.back() + 1, no_variable);
  for (const int id : ids) {
    const Node& node = graph[id];
    if (node.op == Op::variable && wanted(node.operands[0])) sole[id] = node.operands[0];
    for (int i = 0; i < arity(node.op); ++i) {
      if (const int other = sole[node.operands[i]]; other != no_variable && other != sole[id])
        sole[id] = sole[id] == no_variable ? other : several_variables;
    }
  }
  return sole;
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
      slopes[id] = of_node({graph, id}, [&](int i) { return slopes[node.operands[i]]; });
    }
  }
  return slopes[f.id()];
}

std::map<int, Expr> gradient(Expr f, Expr weight, const std::function<bool(int)>& wanted) {
  Graph& graph = f.graph();
  const std::vector<int> ids = nodes_behind(graph, {f});
  const std::vector<int> sole = find_sole_variables(graph, ids, wanted);
  std::vector<Expr> adjoints(f.id() + 1, graph.constant(0));
  adjoints.back() = weight;
  // A branch that is not taken has the adjoint 0, and may have no finite derivative.
  std::vector<bool> is_in_branch(f.id() + 1);
  std::map<int, Expr> found;
  for (const int id : ids | std::views::reverse) {
    const Expr node(graph, id);
    const Expr adjoint = adjoints[id];
    if (sole[id] == no_variable || adjoint.is_constant(0)) continue;
    const auto add_to = [&](Expr& sum, Expr partial) {
      const bool must_chain = is_in_branch[id] && !partial.is_uniform();
      sum = plus(sum, must_chain ? chained(adjoint, partial) : times(adjoint, partial));
    };
    if (sole[id] != several_variables) {
      add_to(found.try_emplace(sole[id], graph.constant(0)).first->second,
             derivative(node, graph.variable(sole[id])));
      continue;
    }
    const Op op = node.node().op;
    const bool branches = op == Op::choose || op == Op::chain || op == Op::min || op == Op::max;
    for (int i = 0; i < arity(op); ++i) {
      const int operand = node.operand(i).id();
      if (sole[operand] == no_variable) continue;
      add_to(adjoints[operand], finite_partial(node, i));
      if (branches || is_in_branch[id]) is_in_branch[operand] = true;
    }
  }
  return found;
}

}  // namespace stencilsim::expression
