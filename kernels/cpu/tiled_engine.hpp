// The host's side of the tuned CPU engine: overlapping tiles, dealt out to threads.
#pragma once

#include "kernels/cpu/tile_plan.hpp"

namespace stencilsim::cpu {

/// The distance from one field to the next in a row of a ring. It is an odd number of cache lines, so that
/// rows share no cache sets.
constexpr int ring_field_stride(int value_bytes) {
  return (((row_bytes + 2 * max_rim * value_bytes) / line_bytes) | 1) * (line_bytes / value_bytes);
}

/// The memory of one thread's ring of rows. Strides count values.
struct RingMemory {
  int rows;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t node_stride;
  Buffer<std::byte> values;
  Buffer<std::byte> node_states;
};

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
