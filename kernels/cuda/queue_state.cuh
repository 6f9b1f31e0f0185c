// What a block knows of its present and its next tiles. It lies at the start of shared memory.
#pragma once

#include "kernels/cuda/intrinsics.cuh"
#include "kernels/cuda/tile_table.hpp"

namespace stencilsim::cuda {

__device__ __forceinline__ unsigned warp() { return this_thread() / warp_lanes; }
__device__ __forceinline__ unsigned lane() { return this_thread() % warp_lanes; }

/// A round of a tile. A block does one in each of its turns.
struct Work {
  Tile tile;
  /// Negative if none is left.
  int index;
  int round;
  /// Whether its neighbours had yet to finish their last round when its turn came.
  bool must_wait = false;
};

struct alignas(128) QueueState {
  static constexpr int batch = 8;

  /// A ring, by turn. Fetching each entry when it is due would queue behind the stores.
  Work list[2 * batch];
  /// Each warp counts its turns.
  unsigned turns[block_warps];
  /// This barrier has a phase for each turn that uses the stage.
  CopyBarrier stage_filled;
  /// The first neighbours of the tile that was taken last.
  int neighbours[warp_lanes];
};

}  // namespace stencilsim::cuda
