// The kernels of maps, with a thread for each point, and of reductions, with a block for each group of rows.
#pragma once

#include <cstring>

#include "kernels/core/formulas.hpp"
#include "kernels/core/row_groups.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

inline constexpr int map_threads = 256;

template <class Map>
__global__ void __launch_bounds__(map_threads) map_points(const __grid_constant__ Map map, Extent extent) {
  const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y);
  if (x < extent.width && y < extent.height) call_at(map, x, y);
}

/// Leaves the warp's sum in its first lane. CUB would do that, but NVRTC has none of its headers.
template <class Total>
__device__ __forceinline__ void sum_over_warp(Total& total) {
  constexpr int word_count = ceil_div(sizeof(Total), sizeof(unsigned));
#pragma unroll
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    unsigned words[word_count]{};
    memcpy(words, &total, sizeof total);
#pragma unroll
    for (unsigned& word : words) word = __shfl_down_sync(~0U, word, distance);
    Total other;
    memcpy(&other, words, sizeof other);
    total += other;
  }
}

template <class Term>
__global__ void __launch_bounds__(map_threads)
    sum_rows(const __grid_constant__ Term term, int width, RowGroups groups, int first_group,
             typename Term::Total* sums) {
  using Total = typename Term::Total;
  constexpr int warps = map_threads / warp_lanes;
  // Shared memory takes no type with a constructor.
  alignas(Total) __shared__ unsigned char storage[warps * sizeof(Total)];
  auto* const of_warps = reinterpret_cast<Total*>(storage);
  Total total{};
  const Rows rows = groups[first_group + blockIdx.x];
  // A single row takes all threads, and each of several rows a warp.
  const int across = groups.plane == 1 ? map_threads : warp_lanes;
  for (int y = rows.first + threadIdx.x / across; y < rows.end(); y += warps) {
#pragma unroll 4
    for (int x = threadIdx.x % across; x < width; x += across) total += call_at(term, x, y);
  }
  sum_over_warp(total);
  if (threadIdx.x % warp_lanes == 0) of_warps[threadIdx.x / warp_lanes] = total;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < warps; ++warp) total += of_warps[warp];
  sums[blockIdx.x] = total;
}

}  // namespace stencilsim::cuda
