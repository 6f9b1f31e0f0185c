// A thread's entries in a rule's layer table, for one Keyed pass.
#pragma once

#include "kernels/cuda/thread_cells.cuh"

namespace stencilsim::cuda {

/// Mostly a warp's cells have one tag besides 0, so that a look-up serves them all. Otherwise they are
/// *mixed*.
template <class Rule, int V>
class LayerEntries {
  using Cells = ThreadCells<Rule, V>;
  static constexpr int cell_count = Cells::rows * Cells::columns;

 public:
  /// Whole warps call this, when the bank is filled.
  template <int Key>
  __device__ __forceinline__ void find(const Rule& rule, const Cells& cells, int layers) {
    static_assert(cell_count < 32);
    unsigned most = 0;
    // A tag of 0 wraps around, and so does not count.
    unsigned below_least = ~0U;
    STENCILSIM_UNROLL
    for (int i = 0; i < cell_count; ++i) {
      const auto tag = static_cast<unsigned>(
          tag_in(cells.template banked<Key>(i / Cells::columns).values[i % Cells::columns]));
      tagged_ += afresh(min(tag, 1U)) << i;
      most = max(most, tag);
      below_least = min(below_least, tag - 1);
    }
    tag_ = most_in_warp(static_cast<int>(most));
    // The entries will overwrite keys that other lanes have just read.
    __syncwarp();
    if (__any_sync(~0U, below_least < tag_ - 1U)) {
      tagged_ = mixed;
    } else if (const auto layer = static_cast<int>(lane()); layer < Cells::held_layers) {
      // Held layers that the grid lacks take the entry of tag 0, which spares a branch between the layers.
      copies<Key>(rule.layer_table, cells)[layer] = rule.layer_table[layer < layers ? tag_ + layer : 0];
    }
    __syncwarp();
  }

  /// To be called in each step, before the rest.
  __device__ __forceinline__ void refresh() { tagged_ = afresh(tagged_); }
  [[nodiscard]] __device__ __forceinline__ bool is_empty() const { return tagged_ == 0; }
  [[nodiscard]] __device__ __forceinline__ bool is_mixed() const { return tagged_ == mixed; }

  // The next two serve only cells that are not mixed.
  [[nodiscard]] __device__ __forceinline__ bool is_tagged(int row, int column) const {
    return (tagged_ >> (row * Cells::columns + column) & 1) != 0;
  }
  template <int Key>
  __device__ __forceinline__ auto of_layer(const Rule& rule, const Cells& cells, int layer) const {
    return Cells::held_layers > 0 ? copies<Key>(rule.layer_table, cells)[layer]
                                  : rule.layer_table[tag_ + layer];
  }

 private:
  static constexpr unsigned mixed = ~0U;

  /// The entries of held layers take the place of the warp's keys, which it no longer needs.
  template <int Key, class Entry>
  __device__ __forceinline__ static Entry* copies(const Entry* /*table*/, const Cells& cells) {
    static_assert(Cells::held_layers * sizeof(Entry) <= warp_lanes * sizeof(typename Cells::Word));
    return reinterpret_cast<Entry*>(&cells.template banked<Key>(0) - lane());
  }

  /// A bit for each cell whose tag is not 0; or `mixed`.
  unsigned tagged_ = 0;
  int tag_ = 0;
};

}  // namespace stencilsim::cuda
