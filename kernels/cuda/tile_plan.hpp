// Chooses how a rule's tiles cover a grid on a GPU, and in which order they are run.
#pragma once

#include "kernels/core/device.hpp"
#include "kernels/cuda/tile_cover.hpp"

namespace stencilsim::cuda {

/// What the planner knows of a rule's kernel.
struct RuleFacts {
  std::span<const VariantShape> variants;
  Margin reach;
  int value_bytes;
  /// The values that a cell reads from other cells, in one step of the first variant.
  int reads = 4;
  // These two count only the fields that cover the grid.
  int loaded_fields = 4;
  int stored_fields = 3;
};

struct GpuFacts {
  /// This engine's share of the multiprocessors.
  int multiprocessors = 1;
  /// The shared memory that is left for a stage; 0 if it cannot fill one.
  std::int64_t stage_room = 0;
  /// The time of a float64 operation over that of a float32 one.
  int float64_slowness = 2;
  std::int64_t cache_bytes = 0;
};

struct TilePlan {
  Tiling tiling;
  Margin rim;
  std::vector<Tile> tiles;
  /// 0 if no tile is staged.
  std::int64_t stage_bytes = 0;
  /// If rounds are chained: for each tile, those that must have finished a round before it begins the next.
  /// Each list is padded with the tile itself.
  std::vector<int> neighbours = {};
  /// A multiple of a warp's lanes.
  int neighbours_per_tile = 0;
};

/// What `wanted` leaves open, or the tiles do not allow, is chosen for speed. `rows` are as in
/// EngineSetup.
TilePlan plan_tiles(const FeatureMap& features, const RuleFacts& rule, const GpuFacts& gpu, int max_steps,
                    Tiling wanted, std::span<const Rows> rows = {});

}  // namespace stencilsim::cuda
