// Deals the refilling of a grid's margins out to the tiles that load them.
//
// A tile may write only to the cells that it computes. Their owners are its neighbours, and so cannot be a
// round ahead of it.
#pragma once

#include "kernels/core/turned_copies.hpp"
#include "kernels/cuda/tile_plan.hpp"

namespace stencilsim::cuda {

/// A MarginTable on the host.
struct MarginPlan {
  std::vector<int> starts;
  std::vector<TurnedStretch> stretches;
  /// For each tile, regions that hold the cells which it copies.
  std::vector<std::vector<Region>> sources;
};

/// The runs have to be sorted by row.
MarginPlan plan_margins(const TilePlan& tiles, const Grid& grid, const TurnedCopies& copies);

}  // namespace stencilsim::cuda
