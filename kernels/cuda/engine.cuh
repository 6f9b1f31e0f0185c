// Compiles a rule for the GPU engine.
#pragma once

#include "kernels/cuda/rare_feature.hpp"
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
std::unique_ptr<EngineCore> make_with(Kernel kernel, const Grid& grid, const EngineSetup& setup) {
  return make_tiled_engine(grid, setup, spec_of<Rule>(), facts_of_kernel<Rule>(setup), kernel);
}

template <class Rule>
std::unique_ptr<EngineCore> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  if constexpr (HasRareFeature<Rule>) {
    using Common = Narrowed<Rule, false>;
    using Rare = Narrowed<Rule, true>;
    if ((grid.features().anywhere() & Rule::rare) == 0)
      return make_with<Common>(Kernel(&advance_tiles<Common>), grid, setup);
    const std::string name = "advance_tiles<" + type_name(typeid(Rare)) + ">";
    return make_with<Rare>(generated_kernel(Gpu::of(grid.device()), "", name), grid, setup);
  } else {
    return make_with<Rule>(Kernel(&advance_tiles<Rule>), grid, setup);
  }
}

}  // namespace stencilsim::cuda
