// Covers a grid with tiles for the GPU. It is plain host code, so it is built and tested without CUDA too.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/core/sites.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

/// Only a rule's first fields can have sites.
inline constexpr int site_fields = 4;

/// The work of one block. It computes a rim around what it owns, and throws the rim away.
struct Tile {
  Region owned;
  int variant = 0;
  /// Where its threads' entries begin in TilePlan::site_starts; negative if it has no sites.
  int site_list = -1;
  /// Its place among the tiles that have layers.
  int bank = 0;
};

struct VariantShape {
  Features features;
  ThreadShape thread;
  bool is_available = true;

  [[nodiscard]] Extent tile() const { return {warp_lanes * thread.columns, block_warps * thread.rows}; }
};

struct RuleFacts {
  std::span<const VariantShape> variants;
  Margin reach;
  int value_bytes;
};

struct TilePlan {
  int depth = 0;
  Margin rim;
  std::vector<Tile> tiles;
  /// For each field of each thread of each tile with sites, and one more: its first entry in `sites`.
  std::vector<int> site_starts;
  /// With x and y counted within the thread's cells.
  std::vector<Site> sites;
};

struct DepthChoice {
  int multiprocessors = 1;
  int max_steps = 1;
  /// 0 takes the depth that should be fastest.
  int forced = 0;
};

TilePlan plan_tiles(const FeatureMap& features, const SiteIndex& sites, const RuleFacts& rule,
                    DepthChoice choice);

}  // namespace stencilsim::cuda
