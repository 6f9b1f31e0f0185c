// 3D stencils on the GPU: a block marches through each pencil, whose rings lie in shared memory.
#pragma once

#include <limits>

#include "kernels/cuda/maps.cuh"
#include "kernels/stencil/cuda_ring_loader.cuh"
#include "kernels/stencil/weighted_sum.hpp"

namespace stencilsim::detail {

/// Half of a block computes while the other half loads. A ring may fill a multiprocessor's shared memory, and
/// then no other block's work hides that of loading.
inline constexpr int pencil_threads = 2 * stencil_threads;

template <class Real, class Formula>
__device__ __forceinline__ void compute_plane(const Formula& formula, const Pencil<Real>& pencil, int z,
                                              int pitch) {
  // Only weights gain by a batch of several rows, which share the cost of each term.
  constexpr bool is_weighted = std::is_same_v<Formula, WeightedSum<Real>>;
  constexpr int rows = is_weighted ? batch_rows<Real> : 1;
  constexpr int columns = batch_columns<Real>;
  const Region computed = pencil.computed(z);
  // Batches start from the owned cells, whose rows are a multiple of theirs, so that none leaves its slots.
  const int x = pencil.owned().x + threadIdx.x % cuda::warp_lanes;
  const int warp = threadIdx.x / cuda::warp_lanes;
#pragma unroll 1
  for (int y = pencil.owned().y + warp * rows; y < computed.y + computed.height; y += stencil_warps * rows) {
    const PencilCell<Real> first = pencil.cell(x, y, z);
    Real* const out = pencil.result(x, y, z);
    [[maybe_unused]] Real sums[columns * rows];
    if constexpr (is_weighted)
      formula.template sum_batch<columns, rows, cuda::warp_lanes, true>(first, first.pitch, sums);
#pragma unroll
    for (int i = 0; i < columns * rows; ++i) {
      const int dx = i % columns * cuda::warp_lanes;
      const int dy = i / columns;
      if (computed.contains(x + dx, y + dy))
        out[dy * pitch + dx] = is_weighted ? sums[i] : static_cast<Real>(formula(first.east_by(dx)));
    }
  }
}

template <class Real>
__device__ __forceinline__ void carry_plane(const Pencil<Real>& pencil, int z) {
  const Region owned = pencil.owned();
  const Region computed = pencil.computed(z);
#pragma unroll 1
  for (int i = threadIdx.x; i < owned.width * owned.height; i += stencil_threads) {
    const int x = owned.x + i % owned.width;
    const int y = owned.y + i / owned.width;
    if (!computed.contains(x, y)) pencil.carry(x, y, z);
  }
}

template <class Real, class Formula>
__global__ void __launch_bounds__(pencil_threads, 1)
    march_through_pencils(const __grid_constant__ Formula formula, const __grid_constant__ Round<Real> round,
                          const __grid_constant__ PencilShape shape) {
  constexpr int inputs = 1 + constant_count<Formula>;
  extern __shared__ uint4 ring_words[];
  Real* const rings = reinterpret_cast<Real*>(ring_words);
  const Pencil<Real> pencil(round, shape, blockIdx.x, rings);
  const bool loads = threadIdx.x >= stencil_threads;
  const RingLoader<Real> loader(round, shape, pencil, threadIdx.x % stencil_threads,
                                reinterpret_cast<int*>(rings + inputs * shape.ring_size()));
#pragma unroll 1
  for (int input = 0; loads && input < inputs; ++input) loader.prepare(input);
#pragma unroll 1
  for (int newest = pencil.loaded_planes().first; newest < pencil.loaded_planes().end() + shape.ahead;
       ++newest) {
    const int z = newest - shape.ahead - shape.rim.above;
    const bool is_filled = z >= pencil.planes().first;
    // After this one barrier, the planes that z reads have arrived, and the slot before them is free.
    if (is_filled) __syncthreads();
    if (loads) {
#pragma unroll 1
      for (int input = 0; input < inputs && newest < pencil.loaded_planes().end(); ++input)
        loader.fetch(input, newest);
      __pipeline_commit();
      if (z + 1 >= pencil.planes().first) __pipeline_wait_prior(shape.ahead - 1);
    } else if (is_filled) {
      compute_plane(formula, pencil, z, round.pitch);
      if (pencil.has_cells_to_carry(z)) carry_plane(pencil, z);
    }
  }
}

template <class Real, class Formula>
void march_on_gpu(const Formula& formula, Device& device, const Round<Real>& round) {
  constexpr int inputs = 1 + constant_count<Formula>;
  const cuda::Gpu& gpu = cuda::Gpu::of(device);
  const PencilLimits limits = gpu_pencil_limits(gpu.shared_bytes_per_block());
  std::optional<PencilShape> shape = PencilShape::fit(limits, sizeof(Real), round.domain.reach, inputs);
  // The loader's tables hold an index within a plane as an int.
  if (!shape || round.plane_pitch > std::numeric_limits<int>::max()) {
    const PlainStep<Real, Formula, true> step{round, formula};
    return cuda::Maps<PlainStep<Real, Formula, true>>::run(device, step.extent(), step);
  }
  const auto kernel = march_through_pencils<Real, Formula>;
  const std::size_t bytes =
      inputs * (shape->ring_size() * sizeof(Real) + shape->pieces() * limits.bytes_per_piece);
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limits.most_bytes),
              "asking for shared memory");
  int resident = 0;
  cuda::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, pencil_threads, bytes),
              "counting a stencil's resident blocks");
  shape->share_out(round.written_cells(), std::max(1, resident) * gpu.facts().multiprocessors);
  const auto blocks = static_cast<unsigned>(shape->count_in(round.written_cells()).cells());
  kernel<<<blocks, pencil_threads, bytes, gpu.stream()>>>(formula, round, *shape);
  cuda::check(cudaGetLastError(), "launching a stencil");
}

}  // namespace stencilsim::detail
