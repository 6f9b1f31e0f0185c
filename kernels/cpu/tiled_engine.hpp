// The host's side of the tuned CPU engine: overlapping tiles, dealt out to threads.
#pragma once

#include "kernels/cpu/ring_memory.hpp"

namespace stencilsim::cpu {

/// The code that is compiled for each rule.
struct TileKernel {
  /// The rows that a round of this depth keeps in flight.
  int (*ring_size)(int depth);
  void (*sweep)(const Advance& advance, int round, const Tile& tile, RingMemory& ring,
                InstructionSet vectors);
};

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, TileKernel kernel);

}  // namespace stencilsim::cpu
