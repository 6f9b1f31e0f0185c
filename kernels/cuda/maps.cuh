// Compiles maps and reductions for the GPU or, if they have run-time formulas, has them compiled when a case
// needs them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/core/maps.hpp"
#include "kernels/cuda/kernel.cuh"
#include "kernels/cuda/map_kernels.cuh"

namespace stencilsim::cuda {

/// CUDA's limit on the second side of a launch.
inline constexpr int most_block_rows = 65535;

template <class Map>
Kernel map_kernel([[maybe_unused]] const Gpu& gpu, [[maybe_unused]] const Map& map) {
  if constexpr (HasRunTimeFormulas<Map>) {
    static const std::string name = "map_points<" + type_name(typeid(Map)) + ">";
    return generated_kernel(gpu, cuda_source_of(*map.formulas.program), name);
  } else {
    return Kernel(&map_points<Map>);
  }
}

template <class Term>
Kernel sum_kernel([[maybe_unused]] const Gpu& gpu, [[maybe_unused]] const Term& term) {
  if constexpr (HasRunTimeFormulas<Term>) {
    static const std::string name = "sum_rows<" + type_name(typeid(Term)) + ">";
    return generated_kernel(gpu, cuda_source_of(*term.formulas.program), name);
  } else {
    return Kernel(&sum_rows<Term>);
  }
}

template <class Map>
void Maps<Map>::run(Device& device, Extent extent, const Map& map) {
  if (extent.cells() == 0) return;
  const Gpu& gpu = Gpu::of(device);
  // Short rows share a block.
  const int columns = std::min<int>(map_threads, std::bit_ceil<unsigned>(extent.width));
  const int block_rows = ceil_div(extent.height, map_threads / columns);
  const int layers = ceil_div(block_rows, most_block_rows);
  map_kernel(gpu, map).launch(gpu,
                              dim3(ceil_div(extent.width, columns), ceil_div(block_rows, layers), layers),
                              dim3(columns, map_threads / columns), {&map, &extent});
}

template <class Term>
void RowSums<Term>::run(Device& device, int width, RowGroups groups, const Term& term,
                        typename Term::Total* sums) {
  using Total = typename Term::Total;
  Gpu& gpu = Gpu::of(device);
  auto* const mailbox = reinterpret_cast<Total*>(gpu.mailbox().data());
  const auto portion = static_cast<int>(gpu.mailbox().size() / sizeof(Total));
  for (int done = 0; done < groups.count(); done += portion) {
    const int count = std::min(portion, groups.count() - done);
    sum_kernel(gpu, term).launch(gpu, count, map_threads, {&term, &width, &groups, &done, &mailbox});
    gpu.wait();
    std::memcpy(sums + done, mailbox, count * sizeof(Total));
  }
}

}  // namespace stencilsim::cuda
