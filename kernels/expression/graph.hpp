// Expressions of any number of variables, as a graph in which equal subexpressions are one node.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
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
};

/// Some expressions of a graph, with just the nodes that they need. Operands come before their users.
struct Function {
  std::vector<Node> nodes;
  std::vector<int> outputs;

  /// Evaluates all outputs at one point. Uniform parts are worked out in float64, and the rest in Real.
  template <class Real>
  void at(const Real* variables, Real* out) const;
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

class Graph {
 public:
  enum class Arguments : std::uint8_t { kept, as_constants };

  Graph() = default;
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
  Expr add(const Node& node);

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

/// The nodes that these results need, themselves included, in rising order.
std::vector<int> nodes_behind(const Graph& graph, const std::vector<Expr>& results);

}  // namespace stencilsim::expression
