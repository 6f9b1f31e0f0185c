// Compiles a rule for the CPU's two engines.
#pragma once

#include "kernels/core/instruction_set.hpp"
#include "kernels/cpu/tile_sweep.hpp"
#include "kernels/reference/engine.hpp"

namespace stencilsim::cpu {

template <class Rule>
void sweep_tile(const Advance& advance, int round, const Tile& tile, RingMemory& ring,
                InstructionSet vectors) {
  run_with(vectors, [&] { TileSweep<Rule>(advance.as<Rule>(), round, tile, ring).run(); });
}

template <class Rule>
std::unique_ptr<EngineCore> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  static_assert(step_reach<Rule>.widest() <= max_rim);
  if (grid.device().kind() == DeviceKind::reference)
    return reference::make_plain_engine(grid, setup, spec_of<Rule>(), reference::take_step<Rule>);
  return make_tiled_engine(grid, setup, spec_of<Rule>(), {TileSweep<Rule>::ring_size, sweep_tile<Rule>});
}

}  // namespace stencilsim::cpu
