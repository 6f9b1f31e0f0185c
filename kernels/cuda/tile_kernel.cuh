// A rule's kernel. It holds all of the rule's variants, so a launch needs no second stream.
#pragma once

#include "kernels/cuda/register_tile.cuh"

namespace stencilsim::cuda {

/// A kernel's copy of Advance::arrays.
template <class Rule>
struct ArraysOf {
  FieldArrays fields[field_count<Rule>];
};

template <class Rule, int Variants, int V = 0>
__device__ __forceinline__ void run_variant(int variant, const Launch<Rule>& launch, const TileTable& table,
                                            TileQueue& queue) {
  if constexpr (V + 1 < Variants) {
    if (variant != V) return run_variant<Rule, Variants, V + 1>(variant, launch, table, queue);
  }
  RegisterTile<Rule, V>(launch, table, queue).run();
}

/// A kernel that is generated for one grid has only the first `Variants`, which cover that grid's features.
template <class Rule, int Variants = variant_count<Rule>>
__global__ void __launch_bounds__(block_threads, 1)
    advance_tiles(const __grid_constant__ Rule rule, const __grid_constant__ Series series,
                  const __grid_constant__ ArraysOf<Rule> arrays, const __grid_constant__ TileTable table) {
  if constexpr (HasStepValues<Rule>) {
    const int step = table.first_step + static_cast<int>(threadIdx.x);
    if (step < series.first_step(table.first_round + table.rounds))
      reinterpret_cast<typename Rule::StepValues*>(SharedLayout<Rule>::step_values())[threadIdx.x] =
          rule.step_values[step];
  }
  const Launch<Rule> launch{rule, series, arrays.fields};
  for (TileQueue queue(table, SharedLayout<Rule>::queue_state(), SharedLayout<Rule>::stage());
       queue.work().index >= 0; queue.advance()) {
    run_variant<Rule, Variants>(queue.work().tile.variant, launch, table, queue);
  }
}

}  // namespace stencilsim::cuda
