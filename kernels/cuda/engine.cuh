// Compiles a rule for the GPU engine or, if it has run-time formulas, has it compiled when a case needs it.
#pragma once

#include <string>

#include "kernels/cuda/tile_kernel.cuh"
#include "kernels/cuda/tiled_engine.cuh"

namespace stencilsim::cuda {

template <class Rule>
KernelFacts facts_of_kernel(const EngineSetup& setup) {
  KernelFacts facts{shape_of_kernel<Rule>(), SharedLayout<Rule>::fixed_bytes, stage_box_width<Rule>,
                    HasStepValues<Rule>, has_sites<Rule>};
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
  KernelFacts facts = facts_of_kernel<Rule>(setup);
  const RuleSpec spec = spec_of<Rule>();
  if constexpr (HasRunTimeFormulas<Rule>) {
    // The variants after the first one that covers the whole grid need not be compiled.
    const int variants = 1 + spec.variant_for(grid.features().anywhere());
    facts.shape.resize(variants);
    const std::string name =
        "advance_tiles<" + type_name(typeid(Rule)) + ", " + std::to_string(variants) + ">";
    return make_tiled_engine(grid, setup, spec, facts,
                             generated_kernel(Gpu::of(grid.device()), *setup.formulas, name));
  } else {
    return make_tiled_engine(grid, setup, spec, facts, Kernel(&advance_tiles<Rule>));
  }
}

}  // namespace stencilsim::cuda
