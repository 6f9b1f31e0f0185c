// Compiles a rule for the GPU engine or, if it has run-time formulas, has it compiled when a case needs it.
#pragma once

#include <string>

#include "kernels/cuda/tile_kernel.cuh"
#include "kernels/cuda/tiled_engine.cuh"

namespace stencilsim::cuda {

template <class Rule>
KernelFacts facts_of_kernel() {
  KernelFacts facts{.fixed_bytes = SharedLayout<Rule>::fixed_bytes, .has_step_values = HasStepValues<Rule>};
  for_constants<variant_count<Rule>>([&]<int V>() {
    facts.variants.push_back({Rule::variants[V].features, thread_shape<Rule, V>});
    facts.bank_bytes_per_layer.push_back(bank_bytes_per_layer<Rule, V>);
  });
  for_constants<pass_count<Rule>>([&]<int P>() {
    for_constants<PassOf<Rule, P>::read_count>([&]<int I>() {
      facts.reads += FieldOf<Rule, PassOf<Rule, P>::template Read<I>::field, 0>::used ? 1 : 0;
    });
  });
  return facts;
}

template <class Rule>
std::unique_ptr<EngineCore> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  KernelFacts facts = facts_of_kernel<Rule>();
  if constexpr (HasRunTimeFormulas<Rule>) {
    facts.keep_variants_for(grid.features());
    const std::string name =
        "advance_tiles<" + type_name(typeid(Rule)) + ", " + std::to_string(facts.variants.size()) + ">";
    return make_tiled_engine(grid, setup, spec_of<Rule>(), facts,
                             generated_kernel(Gpu::of(grid.device()), *setup.formulas, name));
  } else {
    return make_tiled_engine(grid, setup, spec_of<Rule>(), facts, Kernel(&advance_tiles<Rule>));
  }
}

}  // namespace stencilsim::cuda
