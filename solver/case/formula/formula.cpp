#include "solver/case/formula/formula.hpp"

#include <algorithm>
#include <array>

#include "kernels/expression/row_program.hpp"

namespace stencilsim {

using expression::Expr;
using expression::Graph;

double Formula::operator()(double first, double second, double third) const {
  double value = result().value;
  if (!is_constant()) function_.at(std::array{first, second, third}.data(), &value);
  return value;
}

bool Formula::uses(int variable) const {
  return std::ranges::any_of(function_.nodes, [&](const expression::Node& node) {
    return node.op == expression::Op::variable && node.operands[0] == variable;
  });
}

Expr Formula::of(const std::vector<Expr>& variables) const {
  return variables.front().graph().call(function_, variables).front();
}

bool Formula::is_same_as(const Formula& other) const {
  if (is_constant() && other.is_constant()) return (*this)() == other();
  Graph graph;
  if (!std::ranges::equal(references_, other.references_, {}, &Reference::name, &Reference::name))
    return false;
  std::vector<Expr> variables;
  for (int i = 0; i < 3 + std::ssize(references_); ++i) variables.push_back(graph.variable(i));
  return graph.call(function_, variables, Graph::Arguments::as_constants) ==
         graph.call(other.function_, variables, Graph::Arguments::as_constants);
}

void Formula::evaluate_row(double y, std::span<double> values, double z) const {
  // As constants, y and z leave only what depends on x to be worked out at each point.
  Graph graph;
  const std::vector on_row = graph.call(function_, {graph.variable(0), graph.constant(y), graph.constant(z)},
                                        Graph::Arguments::as_constants);
  expression::RowProgram<double>(graph.function(on_row), 1).map(values, values);
}

}  // namespace stencilsim
