// Covers a grid with tiles for the GPU. Like all of the planning it is plain host code, so it is built and
// tested without CUDA too.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/cuda/tile_table.hpp"

namespace stencilsim::cuda {

struct VariantShape {
  Features features;
  ThreadShape thread;
  bool is_available = true;

  [[nodiscard]] Extent tile(int warps) const { return {warp_lanes * thread.columns, warps * thread.rows}; }
};

/// The tiles, from south to north. There are none if the rim leaves no room in a variant that the grid needs.
std::vector<Tile> cover_with_tiles(const FeatureMap& features, std::span<const Rows> rows,
                                   std::span<const VariantShape> variants, Margin rim, int warps);

}  // namespace stencilsim::cuda
