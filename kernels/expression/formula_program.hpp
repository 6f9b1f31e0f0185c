#pragma once

#include <string>
#include <variant>

#include "kernels/expression/row_program.hpp"

namespace stencilsim {

/// The code behind a functor's run-time `formulas`, for every device. See kernels/core/formulas.hpp.
class FormulaProgram {
 public:
  /// The function is evaluated as it stands, in float64 if `is_wide` and else in float32, whatever the type
  /// of the kernel that calls it. A kernel in float64 needs a wide one.
  FormulaProgram(expression::Function function, int inputs, bool is_wide, InstructionSet vectors);
  FormulaProgram(const FormulaProgram&) = delete;
  FormulaProgram& operator=(const FormulaProgram&) = delete;

  /// What a functor holds. The program has to outlive it.
  template <class Handle>
  [[nodiscard]] Handle handle() const {
    return {this, arguments_};
  }
  /// The definition of generated_formulas(). It does not depend on the values of the function's arguments.
  [[nodiscard]] const std::string& cuda_source() const { return cuda_source_; }

  template <class Real>
  void at_point(const Real* in, Real* out) const;
  template <class Real>
  void over_stretch(Real* rows, int count) const;

 private:
  using Rows = std::variant<expression::RowProgram<float>, expression::RowProgram<double>>;

  [[nodiscard]] bool is_wide() const { return rows_.index() == 1; }
  void print_for_cuda();

  expression::Function function_;
  int inputs_;
  Rows rows_;
  FormulaArguments arguments_{};
  std::string cuda_source_;
};

}  // namespace stencilsim
