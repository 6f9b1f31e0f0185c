// Maps and reductions on the GPU. A reduction has a block for each row.
#pragma once

#include <cub/block/block_reduce.cuh>

#include <cstring>

#include "kernels/cuda/maps.cuh"

namespace stencilsim::cuda {

inline constexpr int row_threads = 256;

template <class Term, class Total = typename Term::Total>
__global__ void __launch_bounds__(row_threads)
    sum_rows(const __grid_constant__ Term term, int width, int first_row, Total* rows) {
  using BlockSum = cub::BlockReduce<Total, row_threads>;
  __shared__ typename BlockSum::TempStorage storage;
  Total total{};
#pragma unroll 4
  for (int x = threadIdx.x; x < width; x += row_threads) total += term(x, first_row + blockIdx.x);
  total = BlockSum(storage).Reduce(total, [](Total sum, const Total& other) { return sum += other; });
  if (threadIdx.x == 0) rows[blockIdx.x] = total;
}

template <class Term>
void RowSums<Term>::run(Device& device, int width, Rows rows, const Term& term, typename Term::Total* sums) {
  using Total = typename Term::Total;
  Gpu& gpu = Gpu::of(device);
  auto* const mailbox = reinterpret_cast<Total*>(gpu.mailbox().data());
  const auto portion = static_cast<int>(gpu.mailbox().size() / sizeof(Total));
  for (int done = 0; done < rows.count; done += portion) {
    const int count = std::min(portion, rows.count - done);
    sum_rows<<<count, row_threads, 0, gpu.stream()>>>(term, width, rows.first + done, mailbox);
    check(cudaGetLastError(), "launching a reduction");
    gpu.wait();
    std::memcpy(sums + done, mailbox, count * sizeof(Total));
  }
}

}  // namespace stencilsim::cuda
