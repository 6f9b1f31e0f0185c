// Covers a grid with tiles for the GPU.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

/// What tiles are to cover.
struct Ground {
  const FeatureMap& features;
  std::span<const Rows> rows;
  /// A tile's variant need not have the features beyond a wall.
  std::array<bool, 2> has_walls;
};

/// Lays the tiles in bands that follow one another along an axis: 0 for x, 1 for y. There are none if the rim
/// leaves no room in a variant that the grid needs. `breadth` is as in quickest_way().
std::vector<Tile> cover_with_tiles(const Ground& ground, const TileCosts& costs, int axis, int breadth);

}  // namespace stencilsim::cuda
