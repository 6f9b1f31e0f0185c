#include "kernels/expression/graph.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <string>

#include "kernels/core/instruction_set.hpp"

namespace stencilsim::expression {
namespace {

template <class Real>
STENCILSIM_INLINE Real evaluate_any(Op op, Real a, Real b, Real c) {
  Real result = 0;
  // The compiler makes a jump table of this.
  [&]<int... I>(std::integer_sequence<int, I...>) {
    static_cast<void>(((op == Op{I} && (result = evaluate<Op{I}>(a, b, c), true)) || ...));
  }(std::make_integer_sequence<int, op_count>{});
  return result;
}

bool is_true(Expr condition) {
  return condition.node().op == Op::constant && std::abs(condition.node().value) > 0;
}

std::optional<Expr> short_cut(Op op, std::span<const Expr> operands) {
  const Expr a = operands.front();
  const Expr b = operands.back();
  if (op == Op::power && b.is_constant(2)) return a * a;
  if (op == Op::logical_and && (a.is_constant(0) || b.is_constant(0))) return a.graph().constant(0);
  if (op == Op::logical_or && (is_true(a) || is_true(b))) return a.graph().constant(1);
  if (op == Op::choose && (is_true(a) || a.is_constant(0))) return operands[is_true(a) ? 1 : 2];
  return std::nullopt;
}

}  // namespace

template <class Real>
void Function::at(const Real* variables, Real* out) const {
  thread_local std::vector<Real> storage;
  if (storage.size() < nodes.size()) storage.resize(nodes.size());
  // Without the instruction, each fused operation would be a call.
  static const InstructionSet vectors = std::min(cpu::best_instruction_set(), InstructionSet::avx2);
  cpu::run_with(vectors, [&, values = storage.data()] {
    for (Real* value = values; const Node& node : nodes) {
      const auto [a, b, c] = node.operands;
      *value++ = node.is_uniform           ? static_cast<Real>(node.value)
                 : node.op == Op::variable ? variables[a]
                                           : evaluate_any(node.op, values[a], values[b], values[c]);
    }
    for (const int output : outputs) *out++ = values[output];
  });
}

template void Function::at(const float*, float*) const;
template void Function::at(const double*, double*) const;

Expr Graph::argument(std::string_view name, double value) {
  return add({Op::argument, true, {static_cast<int>(std::hash<std::string_view>()(name))}, value});
}

Expr Graph::apply(Op op, std::span<const Expr> operands) {
  if (const std::optional<Expr> result = short_cut(op, operands)) return *result;
  Node node{op};
  std::array<double, 3> values{};
  bool is_constant = true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Node& operand = nodes_[node.operands[i] = operands[i].id()];
    values[i] = operand.value;
    node.is_uniform &= operand.is_uniform;
    is_constant &= operand.op == Op::constant;
  }
  if (node.is_uniform) node.value = evaluate_any(op, values[0], values[1], values[2]);
  return is_constant ? constant(node.value) : add(node);
}

std::vector<Expr> Graph::call(const Function& function, const std::vector<Expr>& variables,
                              Arguments arguments) {
  std::vector<Expr> copies;
  copies.reserve(function.nodes.size());
  for (const Node& node : function.nodes) {
    if (node.is_uniform && arguments == Arguments::as_constants) {
      copies.push_back(constant(node.value));
    } else if (node.op == Op::variable) {
      copies.push_back(variables.at(node.operands[0]));
    } else if (arity(node.op) == 0) {
      copies.push_back(add(node));
    } else {
      const auto [a, b, c] = node.operands;
      const std::array operands{copies[a], copies[b], copies[c]};
      copies.push_back(apply(node.op, std::span(operands).first(arity(node.op))));
    }
  }
  std::vector<Expr> outputs;
  for (const int output : function.outputs) outputs.push_back(copies[output]);
  return outputs;
}

Function Graph::function(const std::vector<Expr>& outputs) const {
  Function function;
  std::vector<int> places(nodes_.size());
  for (const int id : nodes_behind(*this, outputs)) {
    places[id] = static_cast<int>(function.nodes.size());
    Node& node = function.nodes.emplace_back(nodes_[id]);
    for (int i = 0; i < arity(node.op); ++i) node.operands[i] = places[node.operands[i]];
  }
  for (const Expr output : outputs) function.outputs.push_back(places[output.id()]);
  return function;
}

Expr Graph::add(const Node& node) {
  const auto [entry, is_new] = ids_.try_emplace(
      {node.op, node.operands, std::bit_cast<std::uint64_t>(node.value)}, static_cast<int>(nodes_.size()));
  if (is_new) nodes_.push_back(node);
  if (is_new && std::ssize(nodes_) > most_nodes_)
    throw TooLarge("has over " + std::to_string(most_nodes_) + " operations when it is written out");
  return {*this, entry->second};
}

Expr Substitution::operator()(Expr expression) {
  // Depth first, on a stack of its own, since a long sum is deeper than the call stack allows.
  for (std::vector stack{std::pair(expression, false)}; !stack.empty();) {
    const auto [top, has_operands] = stack.back();
    const Node node = top.node();
    if (copies_.contains(top.id())) {
      stack.pop_back();
    } else if (has_operands) {
      std::vector<Expr> operands;
      for (int i = 0; i < arity(node.op); ++i) operands.push_back(copies_.at(node.operands[i]));
      copies_.emplace(top.id(), operands.empty() ? into_.add(node)
                                : build_         ? build_(node.op, operands)
                                                 : into_.apply(node.op, operands));
    } else if (const std::optional<Expr> replacement = replace_(top)) {
      copies_.emplace(top.id(), *replacement);
    } else {
      stack.back().second = true;
      for (int i = arity(node.op) - 1; i >= 0; --i) stack.emplace_back(top.operand(i), false);
    }
  }
  return copies_.at(expression.id());
}

std::vector<int> variables_in(Expr expression) {
  std::vector<int> numbers;
  for (const int id : nodes_behind(expression.graph(), {expression})) {
    if (const Node& node = expression.graph()[id]; node.op == Op::variable)
      numbers.push_back(node.operands[0]);
  }
  return numbers;
}

std::vector<int> nodes_behind(const Graph& graph, const std::vector<Expr>& results) {
  std::vector<bool> is_needed;
  for (const Expr result : results) {
    is_needed.resize(std::max<std::size_t>(is_needed.size(), result.id() + 1));
    is_needed[result.id()] = true;
  }
  std::vector<int> ids;
  for (auto id = static_cast<int>(is_needed.size()) - 1; id >= 0; --id) {
    if (!is_needed[id]) continue;
    ids.push_back(id);
    for (int i = 0; i < arity(graph[id].op); ++i) is_needed[graph[id].operands[i]] = true;
  }
  std::ranges::reverse(ids);
  return ids;
}

}  // namespace stencilsim::expression
