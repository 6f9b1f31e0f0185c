// A rule's kernel. It holds all of the rule's variants, so a launch needs no second stream.
#pragma once

#include "kernels/cuda/register_tile.cuh"

namespace stencilsim::cuda {

/// A kernel's copy of Advance::arrays.
template <class Rule>
struct ArraysOf {
  FieldArrays fields[field_count<Rule>];
};

/// Runs the tile, whose variant is among those from `First` to before `End`.
template <class Rule, int First, int End>
__device__ __forceinline__ void run_variant(int variant, const Launch<Rule>& launch, const TileTable& table,
                                            TileQueue<Rule>& queue) {
  if constexpr (First + 1 == End) {
    static_assert(!may_spare_warps<Rule, First> || may_spare_warps<Rule, variant_count<Rule> - 1>);
    if constexpr (!is_redundant<Rule, First>) {
      // A staged tile has the variant of the one before, and is spared the checks for margins and rooms.
      do {
        RegisterTile<Rule, First>(launch, table, queue).run();
      } while (is_hopper_or_later && has_sites<Rule> && may_be_staged<Rule, First> &&
               queue.advance_to_staged());
    }
  } else if (constexpr int middle = First == 0 ? 1 : (First + End) / 2; variant < middle) {
    run_variant<Rule, First, middle>(variant, launch, table, queue);
  } else {
    run_variant<Rule, middle, End>(variant, launch, table, queue);
  }
}

/// Refills the margins that a tile is about to load. Tiles that share a cell write the same value to it.
template <class Rule>
__device__ __forceinline__ void refill_margins(const MarginTable& margins, const Work& work,
                                               const FieldArrays* arrays) {
  using Real = typename Rule::Real;
  if (margins.rounds == 0 || work.round % margins.rounds != 0) [[likely]]
    return;
#pragma unroll 1
  for (int s = margins.starts[work.index] + threadIdx.x; s < margins.starts[work.index + 1];
       s += blockDim.x) {
    const TurnedStretch stretch = margins.stretches[s];
    auto* const values = static_cast<Real*>(const_cast<void*>(arrays[stretch.field].source(work.round)));
    // All loads first: each would otherwise wait for the store before it.
    Real parts[margin_stretch_length][2]{};
    STENCILSIM_UNROLL
    for (int i = 0; i < 2 * margin_stretch_length; ++i) {
      if (i / 2 < stretch.count)
        parts[i / 2][i % 2] = load_past_cache<Real>(values + stretch.from[i % 2] + i / 2);
    }
    const Turn<Real> turns[]{stretch.turn<Real>(0), stretch.turn<Real>(1)};
    STENCILSIM_UNROLL
    for (int i = 0; i < 2 * margin_stretch_length; ++i) {
      if (i / 2 < stretch.count && stretch.to[i % 2] >= 0)
        values[stretch.to[i % 2] + i / 2] = turns[i % 2](parts[i / 2][0], parts[i / 2][1]);
    }
  }
  __syncthreads();
}

template <class Rule>
__global__ void __launch_bounds__(block_warps* warp_lanes, 1)
    advance_tiles(const __grid_constant__ Rule rule, const __grid_constant__ Series series,
                  const __grid_constant__ ArraysOf<Rule> arrays, const __grid_constant__ TileTable table) {
  if constexpr (HasStepValues<Rule>) {
    const int step = table.first_step + static_cast<int>(threadIdx.x);
    if (step < series.first_step(table.first_round + table.rounds))
      reinterpret_cast<typename Rule::StepValues*>(SharedLayout<Rule>::step_values())[threadIdx.x] =
          rule.step_values[step];
  }
  const Launch<Rule> launch{rule, series, arrays.fields};
  for (TileQueue<Rule> queue(table); queue.work().index >= 0; queue.advance()) {
    const Work& work = queue.work();
    if constexpr (has_sites<Rule>) refill_margins<Rule>(table.margins, work, arrays.fields);
    if (may_spare_warps<Rule, variant_count<Rule> - 1> && uniform(spares_warps(work.tile))) {
      __syncthreads();
      if (uniform(warp()) >= work.tile.warps) continue;
    }
    if (has_room<Rule>(work.tile)) [[unlikely]]
      Room<Rule>::load(launch, table, work);
    run_variant<Rule, 0, variant_count<Rule>>(static_cast<int>(uniform(work.tile.variant)), launch, table,
                                              queue);
    if (const Work& done = queue.work(); has_room<Rule>(done.tile)) [[unlikely]]
      Room<Rule>().store(launch, done.round);
  }
}

}  // namespace stencilsim::cuda
