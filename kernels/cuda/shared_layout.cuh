// A block's shared memory: the queue's state, the values of the launch's steps, the warps' edges, and then
// either the stage, or a bank of layers and a room for nodes.
#pragma once

#include "kernels/cuda/edge_exchange.cuh"
#include "kernels/cuda/tile_queue.cuh"

namespace stencilsim::cuda {

template <class Rule>
struct SharedLayout {
  static constexpr int step_bytes = [] {
    if constexpr (HasStepValues<Rule>)
      return round_up<int>(max_steps_with_values * sizeof(typename Rule::StepValues), alignof(QueueState));
    return 0;
  }();
  static constexpr int fixed_bytes =
      sizeof(QueueState) + step_bytes + round_up<int>(edge_bytes<Rule>, alignof(QueueState));
  static_assert(fixed_bytes <= max_shared_bytes);

  __device__ __forceinline__ static std::byte* start() {
    extern __shared__ QueueState shared[];
    return reinterpret_cast<std::byte*>(shared);
  }
  __device__ __forceinline__ static QueueState& queue_state() {
    return *reinterpret_cast<QueueState*>(start());
  }
  __device__ __forceinline__ static std::byte* step_values() { return start() + sizeof(QueueState); }
  __device__ __forceinline__ static std::byte* edges() { return step_values() + step_bytes; }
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
        ? layered_count<Rule> * thread_shape<Rule, V>.rows * block_threads *
              sizeof(typename EdgeExchange<Rule, V>::Word)
        : 0;

template <class Rule, int V>
inline constexpr bool runs_nodes = std::ranges::any_of(Rule::fields, [](FieldSpec field) {
  return field.in_nodes && (field.feature & ~Rule::variants[V].features) == 0;
});

}  // namespace stencilsim::cuda
