// A block's shared memory: the queue's state, the room's address, the values of the launch's steps, the
// warps' edges, the values of the tile's rows, and then either the stage, or a bank and a room.
#pragma once

#include "kernels/cuda/edge_exchange.cuh"
#include "kernels/cuda/queue_state.cuh"

namespace stencilsim::cuda {

/// Where the present tile's room is. In shared memory, this costs the steps no registers.
struct alignas(16) RoomAddress {
  /// The original, if the room does not fit into shared memory.
  const std::byte* image;
  std::byte* values;
  int first_step;
  int sheet_length;
  int last_step;
  /// The threads that work in it.
  short threads;
  bool has_nodes;
};

template <class Rule>
struct SharedLayout {
  static constexpr int most_rows = []<int... V>(std::integer_sequence<int, V...>) {
    return std::max({thread_shape<Rule, V>.rows...});
  }(std::make_integer_sequence<int, variant_count<Rule>>{});
  static constexpr int step_bytes = [] {
    if constexpr (HasStepValues<Rule>)
      return round_up<int>(steps_with_values<Rule> * sizeof(typename Rule::StepValues), alignof(RoomAddress));
    return 0;
  }();
  static constexpr int row_bytes = [] {
    if constexpr (HasAxisValues<Rule>)
      return round_up<int>(block_warps * most_rows * sizeof(typename Rule::AxisValues), alignof(QueueState));
    return 0;
  }();
  static_assert(sizeof(QueueState) + sizeof(RoomAddress) == leading_shared_bytes);
  static constexpr int fixed_bytes = fixed_shared_bytes(step_bytes, edge_bytes<Rule>) + row_bytes;
  static_assert(fixed_bytes <= max_shared_bytes);

  __device__ __forceinline__ static std::byte* start() {
    extern __shared__ QueueState shared[];
    return reinterpret_cast<std::byte*>(shared);
  }
  __device__ __forceinline__ static QueueState& queue_state() {
    return *reinterpret_cast<QueueState*>(start());
  }
  __device__ __forceinline__ static RoomAddress& room_address() {
    return *reinterpret_cast<RoomAddress*>(&queue_state() + 1);
  }
  __device__ __forceinline__ static std::byte* step_values() {
    return reinterpret_cast<std::byte*>(&room_address() + 1);
  }
  __device__ __forceinline__ static std::byte* edges() { return step_values() + step_bytes; }
  __device__ __forceinline__ static std::byte* row_values() { return stage() - row_bytes; }
  __device__ __forceinline__ static std::byte* stage() { return start() + fixed_bytes; }
};

}  // namespace stencilsim::cuda
