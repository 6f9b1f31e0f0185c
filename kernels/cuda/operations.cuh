// Maps and reductions on the GPU. A reduction has a block for each row.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/maps.cuh"

namespace stencilsim::cuda {

inline constexpr int row_threads = 256;

template <class Term, class Total = typename Term::Total>
__global__ void __launch_bounds__(row_threads)
    sum_rows(const __grid_constant__ Term term, int width, Total* rows) {
  using BlockSum = cub::BlockReduce<Total, row_threads>;
  __shared__ typename BlockSum::TempStorage storage;
  Total total{};
#pragma unroll 4
  for (int x = threadIdx.x; x < width; x += row_threads) total += term(x, blockIdx.x);
  total = BlockSum(storage).Reduce(total, [](Total sum, const Total& other) { return sum += other; });
  if (threadIdx.x == 0) rows[blockIdx.x] = total;
}

template <class Term>
void RowSums<Term>::run(Device& device, Extent extent, const Term& term, typename Term::Total* rows) {
  sum_rows<<<extent.height, row_threads, 0, Gpu::of(device).stream()>>>(term, extent.width, rows);
  check(cudaGetLastError(), "launching a reduction");
}

}  // namespace stencilsim::cuda
