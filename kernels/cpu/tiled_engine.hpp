// The host's side of the tuned CPU engine: overlapping tiles, dealt out to threads.
#pragma once

#include "kernels/core/engine.hpp"
#include "kernels/cpu/tile_kernel.hpp"

namespace stencilsim::cpu {

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, const TileKernel& kernel);

}  // namespace stencilsim::cpu
