#include "kernels/expression/optimiser.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::expression {
namespace {

/// A longer sum is evaluated where it stands, which bounds the search for like terms.
constexpr std::size_t most_terms = 8;
constexpr double highest_power = 32;

struct Term {
  /// Always uniform.
  Expr factor;
  Expr value;
};

/// offset + Σ factor·value, where the offset is uniform.
struct Sum {
  Expr offset;
  std::vector<Term> terms = {};
};

Expr product(Expr a, Expr b) { return a.id() < b.id() ? times(a, b) : times(b, a); }

Sum as_sum(Expr value) {
  Graph& graph = value.graph();
  return value.is_uniform() ? Sum{value} : Sum{graph.constant(0), {{graph.constant(1), value}}};
}

Expr evaluated(const Sum& sum) {
  Expr result = sum.offset;
  for (const auto [factor, value] : sum.terms) {
    if (result.is_constant(0)) {
      result = product(factor, value);
    } else if (factor.is_constant(1) && value.node().op == Op::multiply) {
      result = apply(Op::multiply_add, value.operand(0), value.operand(1), result);
    } else if (factor.is_constant(1) || factor.is_constant(-1)) {
      result = factor.is_constant(1) ? result + value : result - value;
    } else {
      result = apply(Op::multiply_add, factor, value, result);
    }
  }
  return result;
}

Sum scaled(Sum sum, Expr by) {
  if (by.is_constant(0)) return {by};
  sum.offset = product(sum.offset, by);
  for (Term& term : sum.terms) term.factor = product(term.factor, by);
  return sum;
}

Sum added(Sum sum, const Sum& other) {
  sum.offset = plus(sum.offset, other.offset);
  for (const Term& term : other.terms) {
    const auto like = std::ranges::find(sum.terms, term.value, &Term::value);
    if (like == sum.terms.end()) {
      sum.terms.push_back(term);
    } else {
      like->factor = plus(like->factor, term.factor);
    }
  }
  std::erase_if(sum.terms, [](const Term& term) { return term.factor.is_constant(0); });
  return sum.terms.size() > most_terms ? as_sum(evaluated(sum)) : sum;
}

/// A sum as one factor times one value.
Term factored(const Sum& sum) {
  const Expr one = sum.offset.graph().constant(1);
  if (sum.terms.empty()) return {sum.offset, one};
  return sum.terms.size() == 1 && sum.offset.is_constant(0) ? sum.terms.front() : Term{one, evaluated(sum)};
}

Sum multiplied(const Sum& a, const Sum& b) {
  if (a.terms.empty()) return scaled(b, a.offset);
  if (b.terms.empty()) return scaled(a, b.offset);
  const Term x = factored(a);
  const Term y = factored(b);
  // The derivative of c·ln c has c·(1/c).
  const auto cancels = [](Expr value, Expr quotient) {
    return quotient.node().op == Op::divide && quotient.operand(1) == value;
  };
  const Expr value = cancels(x.value, y.value)   ? y.value.operand(0)
                     : cancels(y.value, x.value) ? x.value.operand(0)
                                                 : product(x.value, y.value);
  return scaled(as_sum(value), product(x.factor, y.factor));
}

Sum divided(const Sum& a, const Sum& b) {
  if (b.terms.empty()) return scaled(a, b.offset.graph().constant(1) / b.offset);
  const Term x = factored(a);
  const Term y = factored(b);
  return scaled(as_sum(x.value / y.value), x.factor / y.factor);
}

/// The kind of a uniform exponent shapes the code, even if the exponent is an argument.
Sum raised(const Sum& base, Expr exponent) {
  const Sum one{exponent.graph().constant(1)};
  const double size = std::abs(exponent.node().value);
  if (!(size <= highest_power)) return as_sum(apply(Op::power, evaluated(base), exponent));
  if (2 * size != std::round(2 * size))
    return as_sum(apply(Op::exp, exponent * apply(Op::log, evaluated(base))));
  Sum result = size == std::round(size) ? one : as_sum(apply(Op::sqrt, evaluated(base)));
  Sum square = base;
  for (auto left = static_cast<int>(size); left > 0; left /= 2, square = multiplied(square, square)) {
    if (left % 2 == 1) result = multiplied(result, square);
  }
  return exponent.node().value < 0 ? divided(one, result) : result;
}

/// a·b + c, with the uniform factors of a and b drawn together.
Expr fused_sums(const Sum& a, const Sum& b, const Sum& c) {
  const Term x = factored(a);
  const Term y = factored(b);
  const Expr factor = product(x.factor, y.factor);
  if (factor.is_constant(0)) return evaluated(c);
  return fused(product(factor, x.value), y.value, evaluated(c));
}

Sum rewritten(Op op, const Sum& a, const Sum& b, const Sum& c) {
  Graph& graph = a.offset.graph();
  if (op == Op::copy) return as_sum(evaluated(a));
  if (op == Op::multiply_add) return as_sum(fused_sums(a, b, c));
  if (op == Op::negate) return scaled(a, graph.constant(-1));
  if (op == Op::add) return added(a, b);
  if (op == Op::subtract) return added(a, scaled(b, graph.constant(-1)));
  if (op == Op::multiply) return multiplied(a, b);
  if (op == Op::chain && a.terms.empty())
    return a.offset.node().value == 0 ? Sum{graph.constant(0)} : multiplied(a, b);
  if (op == Op::divide) return divided(a, b);
  if (op == Op::power && b.terms.empty()) return raised(a, b.offset);
  const std::array operands{evaluated(a), evaluated(b), evaluated(c)};
  return as_sum(graph.apply(op, std::span(operands).first(arity(op))));
}

}  // namespace

Function optimised(const Function& function) {
  Graph graph;
  std::vector<Expr> variables;
  for (const Node& node : function.nodes) {
    while (node.op == Op::variable && std::ssize(variables) <= node.operands[0])
      variables.push_back(graph.variable(static_cast<int>(variables.size())));
  }
  std::vector<Expr> outputs = graph.call(function, variables);
  const std::vector<int> ids = nodes_behind(graph, outputs);
  std::vector<int> users(ids.back() + 1);
  for (const int id : ids) {
    for (int i = 0; i < arity(graph[id].op); ++i) ++users[graph[id].operands[i]];
  }
  std::vector<Sum> sums(ids.back() + 1, Sum{graph.constant(0)});
  for (const int id : ids) {
    const Node node = graph[id];
    const auto [a, b, c] = node.operands;
    sums[id] = node.is_uniform || node.op == Op::variable ? as_sum({graph, id})
                                                          : rewritten(node.op, sums[a], sums[b], sums[c]);
    // Each user would otherwise add up the terms again.
    if (users[id] > 1 && sums[id].terms.size() > 1) sums[id] = as_sum(evaluated(sums[id]));
  }
  for (Expr& output : outputs) output = evaluated(sums[output.id()]);
  return graph.function(outputs);
}

}  // namespace stencilsim::expression
