// Cuts a grid into tiles for the CPU, and deals them out in shares that take equally long.
#pragma once

#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/cpu/ring_row.hpp"

namespace stencilsim::cpu {

struct TileCut {
  int depth = 1;
  /// The rows that a sweep takes at a time.
  int band_rows = 1;
  /// The threads that the grid has enough work for.
  int threads = 1;
  /// Whether a thread's cells stay in its own cache from round to round.
  bool is_cached = false;
  /// The cells that each tile owns. A thread takes a whole share of tiles at a time.
  std::vector<std::vector<Region>> shares;
};

/// Each step of a sweep trails the last by `step_lag` rows.
TileCut cut_into_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, int step_lag);

}  // namespace stencilsim::cpu
