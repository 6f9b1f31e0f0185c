// 2D stencils on the GPU: a block for each tile, which lies in shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernels/cuda/maps.cuh"
#include "kernels/stencil/cuda_layout.hpp"
#include "kernels/stencil/weighted_sum.hpp"

namespace stencilsim::detail {

/// Loads a tile's inputs into shared memory. The asynchronous copies bypass the registers, so all are in
/// flight at once.
template <int Inputs, class Real>
__device__ __forceinline__ void fetch_tile(const Round<Real>& round, const TileShape& shape,
                                           const Tile<Real>& tile) {
  constexpr int word = word_bytes / sizeof(Real);
  const Region loaded = tile.loaded();
  const Region plain = round.plain_cells();
#pragma unroll 1
  for (int turn = 0;; ++turn) {
    const auto [column, row] = word_to_load<Real>(shape, threadIdx.x, turn);
    if (row >= loaded.height) break;
    const int x = loaded.x + column;
    const int y = loaded.y + row;
    const int offset = shape.offset(column, row);
    if (plain.contains(x, y) && x + word <= plain.width) {
      for (int input = 0; input < Inputs; ++input)
        __pipeline_memcpy_async(tile.plane(input) + offset, round.inputs[input] + round.index(x, y),
                                word_bytes);
    } else if (column < loaded.width) {
#pragma unroll 1
      for (int i = 0; i < Inputs * word; ++i) {
        const Origin<Real> origin = round.domain.origin_of(i / word, x + i % word, y);
        Real* const to = tile.plane(i / word) + offset + i % word;
        if (origin.is_fixed) {
          *to = origin.value;
        } else {
          __pipeline_memcpy_async(to, round.address(i / word, origin), sizeof(Real));
        }
      }
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

/// Calls put(r, dx, value) for each cell of the batch at (x, y) that is within `room`.
template <class Real, class Formula, class Put>
__device__ __forceinline__ void compute_batch(const Formula& formula, const Tile<Real>& tile, int step, int x,
                                              int y, Extent room, const Put& put) {
  if constexpr (std::is_same_v<Formula, WeightedSum<Real>>) {
    constexpr int columns = batch_columns<Real>;
    Real sums[columns * batch_rows<Real>];
    const TileCell<Real> first = tile.cell(step, x, y);
    formula.template sum_batch<columns, batch_rows<Real>, cuda::warp_lanes>(first, first.pitch, sums);
#pragma unroll
    for (int r = 0; r < batch_rows<Real>; ++r) {
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        if (r < room.height && k * cuda::warp_lanes < room.width)
          put(r, k * cuda::warp_lanes, sums[r * columns + k]);
      }
    }
  } else {
#pragma unroll 1
    for (int r = 0; r < min(batch_rows<Real>, room.height); ++r) {
#pragma unroll
      for (int dx = 0; dx < batch_columns<Real> * cuda::warp_lanes; dx += cuda::warp_lanes) {
        if (dx < room.width) put(r, dx, formula(tile.cell(step, x + dx, y + r)));
      }
    }
  }
}

/// Computes one step of a tile. `target(x, y)` gives the address of a cell's result, in rows `pitch` apart.
template <class Real, class Formula, class Target>
__device__ __forceinline__ void compute_step(const Formula& formula, const Tile<Real>& tile, int step,
                                             int pitch, const Target& target) {
  static_assert(batch_rows<Real> <= max_batch_rows);
  const Region computed = tile.computed(step);
  if (computed.width == 0) return;
  const int lane = threadIdx.x % cuda::warp_lanes;
  const int warp = threadIdx.x / cuda::warp_lanes;
#pragma unroll 1
  for (int row = warp * batch_rows<Real>; row < computed.height; row += stencil_warps * batch_rows<Real>) {
    const int x = computed.x + lane;
    const int y = computed.y + row;
    Real* const out = target(x, y);
    compute_batch(formula, tile, step, x, y, {computed.width - lane, computed.height - row},
                  [&](int r, int dx, Real value) { out[r * pitch + dx] = value; });
  }
}

template <class Real>
__device__ __forceinline__ void settle_step(const Tile<Real>& tile, int step) {
  if (!tile.meets_a_side(step)) return;
  __syncthreads();
  const Region needed = tile.needed(step);
  const Region computed = tile.computed(step);
#pragma unroll 1
  for (int i = threadIdx.x; i < needed.width * needed.height; i += stencil_threads) {
    const int x = needed.x + i % needed.width;
    const int y = needed.y + i / needed.width;
    if (!computed.contains(x, y)) tile.settle(step, x, y);
  }
}

template <class Real, class Formula>
__global__ void __launch_bounds__(stencil_threads)
    apply_to_tiles(const __grid_constant__ Formula formula, const __grid_constant__ Round<Real> round,
                   const __grid_constant__ TileShape shape, unsigned tiles_per_row) {
  extern __shared__ uint4 tile_words[];
  const Tile<Real> tile(round, shape, blockIdx.x % tiles_per_row, blockIdx.x / tiles_per_row,
                        reinterpret_cast<Real*>(tile_words));
  fetch_tile<1 + constant_count<Formula>>(round, shape, tile);
  const int last = round.steps - 1;
  // The last step is outside the loop, so that the compiler knows whether a store goes to shared or to global
  // memory.
#pragma unroll 1
  for (int step = 0; step < last; ++step) {
    __syncthreads();
    compute_step(formula, tile, step, shape.pitch(),
                 [&](int x, int y) { return tile.before(step + 1, x, y); });
    settle_step(tile, step);
  }
  __syncthreads();
  compute_step(formula, tile, last, round.pitch,
               [&](int x, int y) { return round.output + round.index(x, y); });
  settle_step(tile, last);
}

template <class Real, class Formula>
void run_on_gpu(const Formula& formula, Device& device, const Round<Real>& round,
                const std::optional<TileShape>& shape) {
  if (!shape) {
    const PlainStep<Real, Formula> step{round, formula};
    return cuda::Maps<PlainStep<Real, Formula>>::run(device, step.extent(), step);
  }
  constexpr int usual_limit = 48 << 10;
  const int bytes = shape->planes * shape->plane_size * static_cast<int>(sizeof(Real));
  if (bytes > usual_limit) {
    cuda::check(cudaFuncSetAttribute(apply_to_tiles<Real, Formula>,
                                     cudaFuncAttributeMaxDynamicSharedMemorySize, gpu_tile_limits.most_bytes),
                "asking for shared memory");
  }
  const Extent tiles = Tile<Real>::count(round, *shape);
  apply_to_tiles<<<static_cast<unsigned>(tiles.cells()), stencil_threads, bytes,
                   cuda::Gpu::of(device).stream()>>>(formula, round, *shape, tiles.width);
  cuda::check(cudaGetLastError(), "launching a stencil");
}

}  // namespace stencilsim::detail
