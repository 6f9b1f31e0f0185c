// Compiles a rule for the CPU's two engines.
#pragma once

#include "kernels/cpu/rule_kernel.hpp"
#include "kernels/cpu/tiled_engine.hpp"
#include "kernels/reference/engine.hpp"

namespace stencilsim::cpu {

template <class Rule>
std::unique_ptr<EngineCore> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  static_assert(step_reach<Rule>.widest() <= max_rim);
  if (grid.device().kind() == DeviceKind::reference)
    return reference::make_plain_engine(grid, setup, spec_of<Rule>(), reference::take_step<Rule>);
  return make_tiled_engine(grid, setup, spec_of<Rule>(),
                           kernel_of<Rule>(grid.device().options().widest_vectors));
}

}  // namespace stencilsim::cpu
