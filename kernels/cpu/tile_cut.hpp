// Cuts a grid into tiles for the CPU, and deals them out in shares that take equally long.
#pragma once

#include <vector>

#include "kernels/core/engine.hpp"

namespace stencilsim::cpu {

inline constexpr int line_bytes = 64;
/// A tile's row without its rim. The rows in flight of all fields have to fit into the second-level cache.
inline constexpr int row_bytes = 2048;
/// The most cells that a round may look beyond a tile.
inline constexpr int max_rim = 32;

struct TileCut {
  int depth = 1;
  /// The threads that the grid has enough work for.
  int threads = 1;
  /// Whether a thread's cells stay in its own cache from round to round.
  bool is_cached = false;
  /// The cells that each tile owns. A thread takes a whole share of tiles at a time.
  std::vector<std::vector<Region>> shares;
};

TileCut cut_into_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule);

}  // namespace stencilsim::cpu
