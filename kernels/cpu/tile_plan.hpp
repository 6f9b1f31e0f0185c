// Plans all the tiles of a grid for the CPU.
#pragma once

#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/cpu/tile.hpp"

namespace stencilsim::cpu {

struct TilePlan {
  int depth = 1;
  int threads = 1;
  /// The rows that a sweep takes at a time.
  int band_rows = 1;
  /// The rows by which the first step trails the loads, each step the one before, and the stores the last.
  int first_lag = 0;
  int step_lag = 0;
  int store_lag = 0;
  /// The field in which faults are looked for, and that of the nodes' states if there is one.
  int watched_field = 0;
  int node_field = 0;
  std::vector<Tile> tiles = {};
  /// A thread takes a whole share of the tiles at a time.
  std::vector<Stretch> shares = {};
  /// The most columns and rows that any tile computes.
  Extent largest = {};
  /// The most states that the nodes of any tile's row have.
  int node_states = 0;

  /// The rows by which the stores of a round trail its loads.
  [[nodiscard]] int round_lag(int steps) const { return first_lag + (steps - 1) * step_lag + store_lag; }
  /// The passes look as far beyond the last band as before the first.
  [[nodiscard]] int rows_in_flight() const { return band_rows + round_lag(depth) + first_lag; }
};

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule,
                    const TileKernel& kernel);

}  // namespace stencilsim::cpu
