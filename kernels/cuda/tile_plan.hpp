// Chooses how a rule's tiles cover a grid on a GPU, and in which order they are run.
#pragma once

#include <functional>

#include "kernels/core/sites.hpp"
#include "kernels/cuda/tile_cover.hpp"

namespace stencilsim::cuda {

struct PlanRequest {
  int layers = 0;
  /// The most steps of an advance.
  int max_steps;
  /// If it is positive, the depth has to divide this.
  int period = 0;
  /// What this leaves open, or the tiles do not allow, is chosen for speed.
  Tiling wanted = {};
  /// As in EngineSetup.
  std::span<const Rows> rows = {};
  std::array<bool, 2> has_walls = {};
  std::span<const Site> sites = {};
  int threads = 1;
};

struct TilePlan {
  TileCosts costs;
  std::vector<Tile> tiles;
};

/// The plan refers to `rule` and `kernel`.
TilePlan plan_tiles(const FeatureMap& features, const RuleSpec& rule, const KernelShape& kernel,
                    const GpuFacts& gpu, const PlanRequest& request);

/// Puts the tiles in the order in which blocks take them.
void order_tiles(TilePlan& plan, const NodeList& nodes);

/// Chooses the tiles that come through the stage, among those for which `may_come_early` holds. Each of the
/// blocks takes every n-th tile.
void stage_tiles(TilePlan& plan, int blocks, const std::function<bool(int tile)>& may_come_early);

/// Spares tiles the barrier at their end, where the block's next tile lays its bank out alike.
void share_banks(TilePlan& plan, int blocks);

/// For each chained tile, those that must have finished a round before it begins the next.
struct Neighbours {
  /// A multiple of a warp's lanes. Each list is padded with the tile itself.
  int per_tile = 0;
  std::vector<int> lists;
};

/// `also_read` has, for each tile, the regions that it reads besides its own rim. It may be empty.
Neighbours find_neighbours(const TilePlan& plan, std::span<const std::vector<Region>> also_read, int threads);

}  // namespace stencilsim::cuda
