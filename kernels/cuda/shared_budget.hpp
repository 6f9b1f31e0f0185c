// The sizes of the fixed parts of a block's shared memory. A compiled rule works them out as it is compiled,
// and a generated one before that.
#pragma once

#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

/// TMA needs it of the stage.
inline constexpr int shared_alignment = 128;
/// The QueueState and the RoomAddress.
inline constexpr int leading_shared_bytes = 1024 + 32;
/// The most shared memory that edges may take. It leaves room for the rest of a block's fixed needs.
inline constexpr int max_edge_bytes = max_shared_bytes - (6 << 10);

/// The rows that each warp shows to its neighbours.
struct EdgeRows {
  /// Threads at the tile's border read these in place of a neighbour's. All addresses are then one register
  /// and a constant.
  static constexpr int guard_words = warp_lanes + 8;
  static constexpr int row_words = guard_words + block_warps * warp_lanes;

  int of_all_passes = 0;
  int of_largest_pass = 0;

  constexpr void add_pass(int rows) {
    of_all_passes += rows;
    of_largest_pass = std::max(of_largest_pass, rows);
  }
  /// With rows of its own for each of several passes, the others' barriers protect a pass's readers. If there
  /// is no other, or no room, all share the same rows and pay a second barrier.
  [[nodiscard]] constexpr bool are_shared(int word_bytes) const {
    return of_all_passes == of_largest_pass || of_all_passes * row_words * word_bytes > max_edge_bytes;
  }
  [[nodiscard]] constexpr int rows(int word_bytes) const {
    return are_shared(word_bytes) ? of_largest_pass : of_all_passes;
  }
  [[nodiscard]] constexpr int bytes(int word_bytes) const {
    return (rows(word_bytes) * row_words + guard_words) * word_bytes;
  }
};

/// Up to the end of the edges.
constexpr int fixed_shared_bytes(int step_bytes, int edge_bytes) {
  return round_up(leading_shared_bytes + round_up(step_bytes, 16) + edge_bytes, shared_alignment);
}

}  // namespace stencilsim::cuda
