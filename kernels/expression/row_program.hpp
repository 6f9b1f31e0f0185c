// The CPU's back end: a function as vectorised loops over rows that stay in the cache.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/core/formulas.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/expression/graph.hpp"
#include "kernels/expression/row_place.hpp"

namespace stencilsim::expression {

class NativeLoop;

template <class Real>
class RowProgram {
 public:
  /// Loops take up to this many values at a time.
  static constexpr int block = RowPlace::block_bytes / sizeof(Real);

  /// For run(rows, count). It is quick to make, and has one loop for each operation.
  RowProgram(const Function& function, int variables, InstructionSet vectors = cpu::best_instruction_set());
  /// For run(banks, count). Where the CPU allows, it fuses the operations into machine code. An output may
  /// take the place of a variable. Number n has the offset n·block in its bank.
  RowProgram(const Function& function, std::span<const RowPlace> variables, std::span<const RowPlace> outputs,
             InstructionSet vectors);

  /// `rows` has stretch_length values for each variable, and then as many for each output. The values after
  /// the first `count` of each row may be overwritten. Any number of threads may call it at once.
  void run(Real* rows, int count) const;
  /// Evaluates a function of one variable, with one output, at any number of points. `out` may be `points`.
  void map(std::span<const Real> points, std::span<Real> out) const;

  /// This thread's own banks, which last until its next call for any program. The caller adds the others,
  /// and fills a block for each of the numbers.
  [[nodiscard]] RowBanks<Real> own_banks() const;
  /// Whether it has rows of its own, which limit a run to stretch_length.
  [[nodiscard]] bool has_scratch() const { return scratch_rows_ > 0; }
  /// `count` is in whole cache lines. One more line of each variable may be read.
  void run(const RowBanks<Real>& banks, int count) const;

  struct Operand {
    const Real* values;
    /// 0 for a uniform row.
    int step;
  };
  using Loop = void (*)(InstructionSet vectors, int count, Real* out, const std::array<Operand, 3>& operands);

 private:
  /// One operation or, if it is `native`, many.
  struct Instruction {
    Loop loop = nullptr;
    RowPlace out = {};
    std::array<RowPlace, 3> operands = {};
    std::shared_ptr<const NativeLoop> native = {};
  };
  struct alignas(64) Block {
    Real values[block];
  };
  class Planner;

  InstructionSet vectors_;
  int variables_ = 0;
  int scratch_rows_ = 0;
  /// The blocks of the bank of numbers. Native loops spill their registers into the last ones.
  int number_blocks_ = 0;
  std::vector<Block> constants_{1};
  std::vector<Instruction> instructions_;
};

}  // namespace stencilsim::expression
