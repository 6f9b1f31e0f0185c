// Expressions of any number of variables, as a graph in which equal subexpressions are one node.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "kernels/expression/operation.hpp"

namespace stencilsim::expression {

struct Node {
  Op op = Op::constant;
  /// A uniform node depends on no variable, and has a `value`.
  bool is_uniform = true;
  /// Earlier nodes. In their place, a variable has its number and an argument the hash of its name.
  std::array<int, 3> operands = {};
  double value = 0;

  bool operator==(const Node&) const = default;
};

/// Some expressions of a graph, with just the nodes that they need. Operands come before their users.
struct Function {
  std::vector<Node> nodes;
  std::vector<int> outputs;

  /// Evaluates all outputs at one point. Uniform parts are worked out in float64, and the rest in Real.
  template <class Real>
  void at(const Real* variables, Real* out) const;

  bool operator==(const Function&) const = default;
};

class Graph;

/// A node of a graph, which has to outlive it.
class Expr {
 public:
  Expr(Graph& graph, int id) : graph_(&graph), id_(id) {}

  [[nodiscard]] Graph& graph() const { return *graph_; }
  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] Node node() const;
  [[nodiscard]] Expr operand(int index) const { return {*graph_, node().operands[index]}; }
  [[nodiscard]] bool is_uniform() const { return node().is_uniform; }
  [[nodiscard]] bool is_constant(double value) const {
    return node().op == Op::constant && node().value == value;
  }
  bool operator==(const Expr&) const = default;

 private:
  Graph* graph_;
  int id_;
};

/// Formulas have passed a limit on their size. The message says which, as in "has over 9 operations".
class TooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Graph {
 public:
  enum class Arguments : std::uint8_t { kept, as_constants };

  /// Beyond `most_nodes`, it throws TooLarge.
  explicit Graph(int most_nodes = std::numeric_limits<int>::max()) : most_nodes_(most_nodes) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Expr constant(double value) { return add({.value = value}); }
  /// Two arguments are one node only if they have the same name, so their values do not shape the graph.
  Expr argument(std::string_view name, double value);
  Expr variable(int number) { return add({Op::variable, false, {number}}); }
  /// Folds constants, and takes only such short cuts as keep every bit of the result.
  Expr apply(Op op, std::span<const Expr> operands);
  /// A function's outputs, with these expressions for its variables.
  std::vector<Expr> call(const Function& function, const std::vector<Expr>& variables,
                         Arguments arguments = Arguments::kept);

  [[nodiscard]] Function function(const std::vector<Expr>& outputs) const;
  [[nodiscard]] const Node& operator[](int id) const { return nodes_[id]; }

 private:
  friend class Substitution;

  Expr add(const Node& node);

  int most_nodes_;
  std::vector<Node> nodes_;
  std::map<std::tuple<Op, std::array<int, 3>, std::uint64_t>, int> ids_;
};

inline Node Expr::node() const { return (*graph_)[id_]; }

template <class... Rest>
Expr apply(Op op, Expr first, Rest... rest) {
  return first.graph().apply(op, std::array{first, rest...});
}

inline Expr operator-(Expr a) { return apply(Op::negate, a); }
inline Expr operator+(Expr a, Expr b) { return apply(Op::add, a, b); }
inline Expr operator-(Expr a, Expr b) { return apply(Op::subtract, a, b); }
inline Expr operator*(Expr a, Expr b) { return apply(Op::multiply, a, b); }
inline Expr operator/(Expr a, Expr b) { return apply(Op::divide, a, b); }
inline Expr operator+(Expr a, double b) { return a + a.graph().constant(b); }
inline Expr operator-(double a, Expr b) { return b.graph().constant(a) - b; }
inline Expr operator*(double a, Expr b) { return b.graph().constant(a) * b; }
inline Expr operator/(double a, Expr b) { return b.graph().constant(a) / b; }
inline Expr fused(Expr a, Expr b, Expr c) { return apply(Op::multiply_add, a, b, c); }
inline Expr choose(Expr condition, Expr chosen, Expr otherwise) {
  return apply(Op::choose, condition, chosen, otherwise);
}

// These two drop the terms that are 0 by construction, even where their other factor is not finite.
inline Expr plus(Expr a, Expr b) { return a.is_constant(0) ? b : b.is_constant(0) ? a : a + b; }
inline Expr times(Expr a, Expr b) {
  if (a.is_constant(0) || b.is_constant(1)) return a;
  return b.is_constant(0) || a.is_constant(1) ? b : a * b;
}

/// Copies expressions of one graph into another, or into itself, with some of their nodes replaced.
class Substitution {
 public:
  /// Gives what a node becomes, or nothing if it is to be built from what its operands become.
  using Replace = std::function<std::optional<Expr>(Expr node)>;
  using Build = std::function<Expr(Op op, std::span<const Expr> operands)>;

  /// By default, nodes are built by Graph::apply().
  Substitution(Graph& into, Replace replace, Build build = {})
      : into_(into), replace_(std::move(replace)), build_(std::move(build)) {}

  /// `replace` may call this too.
  Expr operator()(Expr expression);

 private:
  Graph& into_;
  Replace replace_;
  Build build_;
  std::unordered_map<int, Expr> copies_;
};

/// The numbers of the variables on which an expression depends.
std::vector<int> variables_in(Expr expression);

/// The nodes that these results need, themselves included, in rising order.
std::vector<int> nodes_behind(const Graph& graph, const std::vector<Expr>& results);

}  // namespace stencilsim::expression
