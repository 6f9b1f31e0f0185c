// Which thread of a stencil's block touches which cell. Tests count the memory traffic from these.
#pragma once

#include "kernels/cuda/tuning.hpp"
#include "kernels/stencil/pencil.hpp"

namespace stencilsim::detail {

inline constexpr int stencil_warps = 8;
inline constexpr int stencil_threads = stencil_warps * cuda::warp_lanes;

inline constexpr TileLimits gpu_tile_limits{.row_bytes = 512,
                                            .rows_for_one_step = 32,
                                            .rows_for_several = 48,
                                            .most_bytes = cuda::max_shared_bytes,
                                            .most_steps = 4};

/// A pencil's row is a word for each lane of a warp.
constexpr PencilLimits gpu_pencil_limits(int shared_bytes) {
  return {.row_bytes = gpu_tile_limits.row_bytes,
          .least_rows = 8,
          .most_rows = 32,
          .most_bytes = shared_bytes,
          .least_ahead = 1,
          .most_ahead = 3,
          .bytes_per_piece = sizeof(int)};
}

/// The size of the batch of cells that one thread computes. The columns lie a warp apart, so that a warp
/// spans a tile and reads consecutive banks, whatever the stencil's offsets are.
template <class Real>
inline constexpr int batch_columns = gpu_tile_limits.row_bytes / sizeof(Real) / cuda::warp_lanes;
template <class Real>
inline constexpr int batch_rows = 8 / batch_columns<Real>;

/// A position in a tile, counted from the corner of its loaded cells.
struct TilePlace {
  int column;
  int row;
};

/// The word that a thread loads in its n-th turn. The threads fill a plane from its start to its end.
template <class Real>
STENCILSIM_INLINE TilePlace word_to_load(const TileShape& shape, int thread, int turn) {
  const unsigned offset = (turn * stencil_threads + thread) * (word_bytes / sizeof(Real));
  const unsigned pitch = shape.pitch();
  return {static_cast<int>(offset % pitch), static_cast<int>(offset / pitch)};
}

}  // namespace stencilsim::detail
