// A parsed formula, ready to evaluate.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/expression/graph.hpp"

namespace stencilsim {

/// A name or a call that the parser leaves to a model, such as a field or lap(u).
struct Reference {
  std::string name;
  /// 0 for a plain name.
  int arguments = 0;
  /// The byte of the formula at which it is first written.
  std::size_t offset = 0;
};

class Formula {
 public:
  explicit Formula(double constant = 0) : function_{{{.value = constant}}, {0}} {}
  explicit Formula(expression::Expr result) : function_(result.graph().function({result})) {}
  /// Variable n stands for reference n. After the result, `outputs` has the arguments of each in turn.
  Formula(const std::vector<expression::Expr>& outputs, std::vector<Reference> references)
      : function_(outputs.front().graph().function(outputs)), references_(std::move(references)) {}

  [[nodiscard]] bool is_constant() const { return result().is_uniform; }
  /// The variables come in the order that the key declares.
  double operator()(double first = 0, double second = 0, double third = 0) const;
  [[nodiscard]] bool uses(int variable) const;
  /// The formula as a part of another graph, with these expressions for its variables.
  [[nodiscard]] expression::Expr of(const std::vector<expression::Expr>& variables) const;
  /// Whether both do the same operations on the same numbers, be those params or literals.
  [[nodiscard]] bool is_same_as(const Formula& other) const;
  /// Replaces each x by the value at (x, y, z), in vectorised loops.
  void evaluate_row(double y, std::span<double> values, double z = 0) const;
  [[nodiscard]] const expression::Function& function() const { return function_; }
  [[nodiscard]] const std::vector<Reference>& references() const { return references_; }

 private:
  [[nodiscard]] const expression::Node& result() const { return function_.nodes[function_.outputs.front()]; }

  expression::Function function_;
  std::vector<Reference> references_;
};

}  // namespace stencilsim
