// Compiles a rule for the GPU engine.
#pragma once

#include "kernels/cuda/tile_kernel.cuh"
#include "kernels/cuda/tiled_engine.cuh"

namespace stencilsim::cuda {

template <class Rule>
KernelFacts facts_of_kernel(const EngineSetup& setup) {
  KernelFacts facts{shape_of_kernel<Rule>(), SharedLayout<Rule>::fixed_bytes, stage_box_width<Rule>,
                    steps_with_values<Rule>, has_sites<Rule>};
  if constexpr (HasNodes<Rule>) {
    if (const auto* const rule = static_cast<const Rule*>(setup.rule)) {
      facts.branches = rule->branches;
      facts.layer_table = rule->layer_table;
      facts.rooms.branches.record_bytes = sizeof(*rule->branches);
      facts.rooms.layers.record_bytes = sizeof(*rule->layer_table);
    }
  }
  return facts;
}

template <class Rule>
std::unique_ptr<EngineCore> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  return make_tiled_engine(grid, setup, spec_of<Rule>(), facts_of_kernel<Rule>(setup),
                           Kernel(&advance_tiles<Rule>));
}

}  // namespace stencilsim::cuda
