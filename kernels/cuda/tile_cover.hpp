// Covers a grid with tiles for the GPU. Like all of the planning it is plain host code, so it is built and
// tested without CUDA too.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

/// The work of one block. It computes a rim around what it owns, and throws the rim away.
struct alignas(16) Tile {
  Region owned;
  int variant = 0;
  /// Where its threads' entries begin in SitePlan::thread_entries; negative if it has no sites.
  int site_list = -1;
  /// Whether it comes through the stage in shared memory.
  int is_staged = 0;
};

struct VariantShape {
  Features features;
  ThreadShape thread;
  bool is_available = true;

  [[nodiscard]] Extent tile(int warps) const { return {warp_lanes * thread.columns, warps * thread.rows}; }
};

/// From south to north. Empty if the rim leaves no room in a variant that the grid needs.
std::vector<Tile> cover_with_tiles(const FeatureMap& features, std::span<const Rows> rows,
                                   std::span<const VariantShape> variants, Margin rim, int warps);

}  // namespace stencilsim::cuda
