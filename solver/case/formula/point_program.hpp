#pragma once

#include "kernels/expression/row_program.hpp"

namespace stencilsim {

/// Formulas of x and y, for any points at a time. Those with a fractal are so long that they become machine
/// code.
class PointProgram {
 public:
  explicit PointProgram(const expression::Function& formulas);

  /// `rows` has stretch_length values for x, as many for y, and then for each result. Those after the first
  /// `count` of a row may be overwritten. Any thread may call it.
  void run(double* rows, int count) const;

 private:
  expression::RowProgram<double> program_;
};

}  // namespace stencilsim
