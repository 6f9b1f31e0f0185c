// A block's shared memory: the queue's desk, the warps' edges, and then either the stage or a bank of layers.
#pragma once

#include "kernels/cuda/edge_exchange.cuh"
#include "kernels/cuda/tile_queue.cuh"

namespace stencilsim::cuda {

template <class Rule>
struct SharedLayout {
  static constexpr int fixed_bytes = sizeof(Desk) + edge_bytes<Rule>;
  static_assert(fixed_bytes <= max_shared_bytes);

  __device__ __forceinline__ static std::byte* start() {
    extern __shared__ Desk shared[];
    return reinterpret_cast<std::byte*>(shared);
  }
  __device__ __forceinline__ static Desk& desk() { return *reinterpret_cast<Desk*>(start()); }
  __device__ __forceinline__ static std::byte* edges() { return start() + sizeof(Desk); }
  __device__ __forceinline__ static std::byte* stage() { return start() + fixed_bytes; }
};

/// The stage holds the loaded fields that cover the grid. This counts those before field F.
template <class Rule, int F>
inline constexpr int stage_slot =
    static_cast<int>(std::count_if(Rule::fields.begin(), Rule::fields.begin() + F,
                                   [](FieldSpec field) { return field.feature == 0 && field.loaded(); }));

/// A tile's layered fields cannot be in registers, and lie in a bank.
template <class Rule, int V>
inline constexpr std::int64_t bank_bytes_per_layer =
    Rule::fields.back().used_with(Rule::variants[V].features)
        ? layered_count<Rule> * thread_shape<Rule, V>.rows * sizeof(typename EdgeExchange<Rule, V>::Row)
        : 0;

}  // namespace stencilsim::cuda
