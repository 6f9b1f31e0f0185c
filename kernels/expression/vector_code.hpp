// Straight-line code on vectors, between a function's operations and the machine's registers.
#pragma once

#include "kernels/expression/x86_assembler.hpp"

namespace stencilsim::expression {

/// Its result is known by its place in a list.
struct VectorStep {
  enum class Kind : std::uint8_t {
    /// What lies at `place`. It is loaded only when it is needed.
    given,
    arithmetic,
    multiply_add,
    square_root,
    floor,
    /// Compares the first two operands, and takes the third or else the fourth.
    select,
    store
  };

  Kind kind;
  std::vector<int> operands = {};
  RowPlace place = {};
  X86Assembler::Arithmetic arithmetic = {};
  X86Assembler::Comparison comparison = {};
};

/// Gives the steps registers, and assembles them. Values that find none go to the bank of numbers, from the
/// block `first_spill` on. Returns how many blocks they need.
int assemble(const std::vector<VectorStep>& steps, int first_spill, int value_bytes, X86Assembler& assembler);

}  // namespace stencilsim::expression
