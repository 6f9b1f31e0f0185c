// Covers a grid with tiles for the GPU.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

/// Lays the tiles in bands that follow one another along an axis: 0 for x, 1 for y. There are none if the rim
/// leaves no room in a variant that the grid needs. `breadth` is as in quickest_way().
std::vector<Tile> cover_with_tiles(const FeatureMap& features, std::span<const Rows> rows,
                                   const TileCosts& costs, int axis, int breadth);

}  // namespace stencilsim::cuda
