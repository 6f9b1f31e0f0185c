#include "solver/case/formula/formula.hpp"

#include <array>

#include "kernels/expression/row_program.hpp"

namespace stencilsim {

using expression::Expr;
using expression::Graph;

double Formula::operator()(double first, double second) const {
  double value = result().value;
  if (!is_constant()) function_.at(std::array{first, second}.data(), &value);
  return value;
}

Expr Formula::of(const std::vector<Expr>& variables) const {
  return variables.front().graph().call(function_, variables).front();
}

bool Formula::is_same_as(const Formula& other) const {
  if (is_constant() && other.is_constant()) return (*this)() == other();
  Graph graph;
  const std::vector variables{graph.variable(0), graph.variable(1)};
  return graph.call(function_, variables, Graph::Arguments::as_constants) ==
         graph.call(other.function_, variables, Graph::Arguments::as_constants);
}

Formula Formula::along_row(double y) const {
  Graph graph;
  return Formula(
      graph.call(function_, {graph.variable(0), graph.constant(y)}, Graph::Arguments::as_constants).front());
}

void Formula::evaluate_row(double y, std::span<double> values) const {
  expression::RowProgram<double>(along_row(y).function_, 1).map(values, values);
}

}  // namespace stencilsim
