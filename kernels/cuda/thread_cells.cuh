// One thread's cells of a tile. Every index into its registers has to be a constant once the loops are
// unrolled: a variable one would move them all to local memory.
#pragma once

#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class ThreadCells : public ThreadLayout<Rule, V> {
  using Layout = ThreadLayout<Rule, V>;

 public:
  using Layout::held_layers;
  using Layout::rows;
  using typename Layout::Word;

  __device__ __forceinline__ ThreadCells(const TileTable& table, int layers) {
    // Rules reset their sums to this zero, and the compiler should see that all steps start with it.
    for_constants<field_count<Rule>>([](int f) { return Rule::fields[f].cleared_with(Layout::with); },
                                     [&]<int F>() { fill<F>(-typename Rule::Real{0}); });
    if constexpr (has_bank<Rule, V>) {
      is_bank_shared_ = V + 1 < variant_count<Rule> || table.banks.start == nullptr;
      const int slots = constant_slots<Rule, V> + layers * slots_per_layer<Rule, V>;
      bank_ = reinterpret_cast<Word*>(is_bank_shared_
                                          ? SharedLayout<Rule>::stage()
                                          : table.banks.start + blockIdx.x * table.banks.block_bytes) +
              (warp() * slots * rows * warp_lanes + lane());
    }
  }

  /// A row's word in registers. A banked field's is there only between fetch() and put_back().
  template <int F>
  __device__ __forceinline__ Word& held(int r, int layer = 0) {
    return words_[F + (FieldOf<Rule, F>::layered && held_layers > 0 ? layer * layered_count<Rule> : 0)][r];
  }
  template <int F>
  __device__ __forceinline__ Word& banked(int r, int layer = 0) const {
    const int slot = FieldOf<Rule, F>::layered
                         ? constant_slots<Rule, V> + layer * layered_count<Rule> + F - first_layered<Rule>
                         : constant_slot<Rule, V, F>;
    return bank_[(slot * rows + r) * warp_lanes];
  }
  template <int F>
  __device__ __forceinline__ void fill(typename Rule::Real value) {
    STENCILSIM_UNROLL
    for (int i = 0; i < rows * Layout::columns; ++i)
      held<F>(i / Layout::columns).values[i % Layout::columns] = value;
  }
  [[nodiscard]] __device__ __forceinline__ bool is_bank_shared() const { return is_bank_shared_; }

  /// Loads a row of the bank for a pass. The compiler drops what the pass does not use.
  template <class Pass>
  __device__ __forceinline__ void fetch(int r, int layer) {
    for_constants<is_per_layer<Rule, Pass> ? field_count<Rule> : first_layered<Rule>>(
        [](int f) { return Layout::is_banked(f); }, [&]<int F>() { held<F>(r) = banked<F>(r, layer); });
  }
  template <class Pass>
  __device__ __forceinline__ void put_back(int r, int layer) {
    for_constants<field_count<Rule>>([](int f) { return Layout::is_banked(f) && Pass::writes(f); },
                                     [&]<int F>() { banked<F>(r, layer) = held<F>(r); });
  }

  /// Has these fields worked out before the branch that follows. The compiler would otherwise do that on both
  /// sides of it, and keep the operands in registers.
  template <unsigned Fields>
  __device__ __forceinline__ void settle() {
    const auto is_named = [](int f) { return (Fields >> f & 1) != 0; };
    for_constants<std::bit_width(Fields)>(is_named, [&]<int F>() {
      STENCILSIM_UNROLL
      for (int i = 0; i < rows * Layout::columns; ++i)
        pin(held<F>(i / Layout::columns).values[i % Layout::columns]);
    });
  }

  /// Calls visit(layer) for each of the grid's layers. A variant that holds layers runs only if there is one.
  template <class Visit>
  __device__ __forceinline__ static void for_layers([[maybe_unused]] int layers, const Visit& visit) {
    if constexpr (held_layers > 0) {
      STENCILSIM_UNROLL
      for (int layer = 0; layer < held_layers; ++layer) {
        // Each layer follows from the one before, so the compiler finds the blocks' addresses only once.
        if (layer > 0 && layer >= layers) return;
        visit(layer);
      }
    } else if constexpr (Layout::has_layers) {
#pragma unroll 1
      for (int layer = 0; layer < layers; ++layer) visit(layer);
    }
  }

 private:
  Word* bank_ = nullptr;
  bool is_bank_shared_ = true;
  Word words_[field_count<Rule> + (held_layers > 0 ? held_layers - 1 : 0) * layered_count<Rule>][rows]{};
};

}  // namespace stencilsim::cuda
