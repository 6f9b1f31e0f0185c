// Maps on the GPU: a thread for each point.
#pragma once

#include <bit>

#include "kernels/core/maps.hpp"
#include "kernels/cuda/gpu.cuh"

namespace stencilsim::cuda {

inline constexpr int map_threads = 256;
/// CUDA's limit on the second side of a launch.
inline constexpr int most_block_rows = 65535;

template <class Map>
__global__ void __launch_bounds__(map_threads) map_points(const __grid_constant__ Map map, Extent extent) {
  const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y);
  if (x < extent.width && y < extent.height) map(x, y);
}

template <class Map>
void Maps<Map>::run(Device& device, Extent extent, const Map& map) {
  if (extent.cells() == 0) return;
  // Short rows share a block.
  const int columns = std::min<int>(map_threads, std::bit_ceil<unsigned>(extent.width));
  const int block_rows = ceil_div(extent.height, map_threads / columns);
  const int layers = ceil_div(block_rows, most_block_rows);
  map_points<<<dim3(ceil_div(extent.width, columns), ceil_div(block_rows, layers), layers),
               dim3(columns, map_threads / columns), 0, Gpu::of(device).stream()>>>(map, extent);
  check(cudaGetLastError(), "launching a map");
}

}  // namespace stencilsim::cuda
