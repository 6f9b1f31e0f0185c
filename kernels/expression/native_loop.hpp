// Many operations of a RowProgram as one loop of machine code, which keeps their values in registers.
#pragma once

#include <memory>

#include "kernels/core/device.hpp"
#include "kernels/expression/graph.hpp"
#include "kernels/expression/row_place.hpp"

namespace stencilsim::expression {

class NativeLoop {
 public:
  struct Store {
    int node;
    RowPlace place;
  };

  struct Job {
    const Function& function;
    /// The nodes to work out, in rising order. The others that they read are at their `places`.
    std::span<const int> nodes;
    std::span<const RowPlace> places;
    /// A store may overwrite what the nodes read.
    std::span<const Store> stores;
    std::function<RowPlace(double value)> constant;
    /// The first block of the bank of numbers that the loop may write.
    int first_spill;
    int value_bytes;
    InstructionSet vectors;
  };

  /// True for AVX2 and AVX-512, unless the system forbids code that a program writes.
  static bool can_run(InstructionSet vectors);
  static bool can_do(Op op);

  /// Its results have the bits of evaluate(), but for the kind of a NaN.
  explicit NativeLoop(const Job& job);

  [[nodiscard]] int spill_blocks() const { return spill_blocks_; }
  /// `banks` points to RowBanks. The rows are whole cache lines, and not empty.
  void operator()(const void* banks, std::size_t row_bytes) const {
    reinterpret_cast<void (*)(const void*, std::size_t)>(code_.get())(banks, row_bytes);
  }

 private:
  std::shared_ptr<void> code_;
  int spill_blocks_ = 0;
};

}  // namespace stencilsim::expression
