// Covers a grid with tiles for the GPU.
#pragma once

#include <vector>

#include "kernels/cuda/ground.hpp"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

struct CoverStyle {
  /// Bands of tiles follow one another along this axis.
  int axis;
  /// As in quickest_way().
  int breadth = 1;
  /// Whether the box around the dearest cells gets bands of its own.
  bool sets_dearest_apart = false;
};

/// The absorbers at the bands' ends get crosswise bands, since their tiles have another shape. There are no
/// tiles if the rim leaves no room in a variant that the grid needs.
std::vector<Tile> cover_with_tiles(const Ground& ground, const TileCosts& costs, const CoverStyle& style);

}  // namespace stencilsim::cuda
