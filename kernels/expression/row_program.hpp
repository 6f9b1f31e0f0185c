// The CPU's back end: a function as one vectorised loop for each operation, over rows that stay in the cache.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/formulas.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/expression/graph.hpp"

namespace stencilsim::expression {

template <class Real>
class RowProgram {
 public:
  RowProgram(const Function& function, int variables, InstructionSet vectors = cpu::best_instruction_set());

  /// `rows` has stretch_length values for each variable, and then as many for each output. The values after
  /// the first `count` of each row may be overwritten. Any number of threads may call it at once.
  void run(Real* rows, int count) const;
  /// Evaluates a function of one variable, with one output, at any number of points. `out` may be `points`.
  void map(std::span<const Real> points, std::span<Real> out) const;

  /// Loops take this many values at a time.
  static constexpr int block = 128 / sizeof(Real);
  /// A row, or one block that stands for all of a uniform row.
  struct Operand {
    const Real* values;
    int step;
  };
  using Loop = void (*)(InstructionSet vectors, int count, Real* out, const std::array<Operand, 3>& operands);

 private:
  struct Place {
    enum Bank : std::uint8_t { given, scratch, uniform } bank = uniform;
    int offset = 0;
  };
  struct Instruction {
    Loop loop;
    Place out;
    std::array<Place, 3> operands;
  };
  struct alignas(64) Block {
    Real values[block];
  };

  InstructionSet vectors_;
  int variables_;
  int scratch_rows_ = 0;
  std::vector<Block> uniforms_;
  std::vector<Instruction> instructions_;
};

}  // namespace stencilsim::expression
