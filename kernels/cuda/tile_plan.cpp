#include "kernels/cuda/tile_plan.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace stencilsim::cuda {
namespace {

class Planner {
 public:
  Planner(const FeatureMap& features, const RuleFacts& rule, const GpuFacts& gpu)
      : features_(features), rule_(rule), gpu_(gpu) {}

  [[nodiscard]] TilePlan cover(int depth, int warps) const {
    Margin rim = depth * rule_.reach;
    rim.west = round_up(rim.west, tile_alignment);
    return {{depth, warps}, rim, cover_with_tiles(features_, rule_.variants, rim, warps)};
  }

  /// An estimate, in clock cycles.
  [[nodiscard]] double time_per_step(const TilePlan& plan) const {
    const auto [depth, warps, rounds] = plan.tiling;
    const auto tile_cells = static_cast<double>(rule_.variants[0].tile(warps).cells());
    const double slowness = rule_.value_bytes == 4 ? 1 : costs.float64 * gpu_.float64_slowness;
    const double computing = depth * (costs.step + tile_cells * rule_.reads * costs.read * slowness);
    const double bytes_per_cell = (rule_.loaded_fields + rule_.stored_fields) * rule_.value_bytes;
    const double waves = static_cast<double>(plan.tiles.size()) / gpu_.multiprocessors;
    const bool is_chained = rounds == Tiling::Rounds::chained;
    const double moving = !is_chained && can_stage(warps)
                              ? tile_cells * bytes_per_cell * costs.staged_byte
                              : costs.tile + tile_cells * bytes_per_cell * costs.byte;
    const double busy = is_chained ? std::max(1.0, waves) * (computing + moving + costs.link)
                                   : std::ceil(waves) * (computing + moving) + costs.launch;
    const double bytes = static_cast<double>(features_.extent().cells()) * bytes_per_cell;
    const double in_memory =
        bytes > static_cast<double>(gpu_.cache_bytes) ? bytes * costs.memory_byte / gpu_.multiprocessors : 0;
    return std::max(busy, in_memory) / depth;
  }

  /// Each block takes every n-th tile, so like tiles go together, the slower ones first.
  void arrange_apart(TilePlan& plan) const {
    std::ranges::stable_sort(plan.tiles, std::greater(), &Tile::variant);
    const int warps = plan.tiling.warps;
    if (!can_stage(warps) || std::ssize(plan.tiles) <= gpu_.multiprocessors) return;
    const Extent extent = features_.extent();
    const Extent stage = rule_.variants[0].tile(warps);
    plan.stage_bytes = stage_bytes(warps);
    for (Tile& tile : plan.tiles) {
      const Extent own = rule_.variants[tile.variant].tile(warps);
      const Region computed = tile.owned.grown(plan.rim);
      // The copy engine does not wrap around.
      tile.is_staged = static_cast<int>(
          own.width == stage.width && own.height <= stage.height && computed.x >= 0 && computed.y >= 0 &&
          computed.x + computed.width <= extent.width && computed.y + computed.height <= extent.height);
    }
  }

  /// Tiles are taken in order, round after round, so neighbours should lie near one another in it, also
  /// across the seam. The order runs from both sides of the grid toward its middle.
  void arrange_chained(TilePlan& plan) const {
    const int height = features_.extent().height;
    std::ranges::stable_sort(plan.tiles, {}, [&](const Tile& tile) {
      return std::min(tile.owned.y, height - tile.owned.y - tile.owned.height);
    });
    for (const Tile& tile : plan.tiles) {
      plan.neighbour_starts.push_back(static_cast<int>(plan.neighbours.size()));
      for (int other = 0; other < std::ssize(plan.tiles); ++other) {
        // It reads what the one wrote, and overwrites what the other read.
        const Region theirs = plan.tiles[other].owned;
        if (overlap(tile.owned.grown(plan.rim), theirs) || overlap(theirs.grown(plan.rim), tile.owned))
          plan.neighbours.push_back(other);
      }
    }
    plan.neighbour_starts.push_back(static_cast<int>(plan.neighbours.size()));
  }

 private:
  [[nodiscard]] std::int64_t stage_bytes(int warps) const {
    return rule_.variants[0].tile(warps).cells() * rule_.loaded_fields * rule_.value_bytes;
  }
  [[nodiscard]] bool can_stage(int warps) const {
    return stage_bytes(warps) <= gpu_.stage_room && rule_.loaded_fields <= max_staged_fields;
  }

  [[nodiscard]] bool overlap(Region a, Region b) const {
    const auto along = [](int first, int length, int other, int other_length, int period) {
      const int offset = wrapped(other - first, period);
      return offset < length || offset + other_length > period;
    };
    const Extent extent = features_.extent();
    return along(a.y, a.height, b.y, b.height, extent.height) &&
           along(a.x, a.width, b.x, b.width, extent.width);
  }

  const FeatureMap& features_;
  const RuleFacts& rule_;
  const GpuFacts& gpu_;
};

}  // namespace

TilePlan plan_tiles(const FeatureMap& features, const RuleFacts& rule, const GpuFacts& gpu, int max_steps,
                    Tiling wanted) {
  using enum Tiling::Rounds;
  const Planner planner(features, rule, gpu);
  const int reach = std::max({1, rule.reach.west, rule.reach.east, rule.reach.south, rule.reach.north});
  std::optional<TilePlan> best;
  // The nearest to what is wanted, and then the fastest.
  const auto rank = [&](const TilePlan& plan) {
    return std::tuple(wanted.warps > 0 && plan.tiling.warps != wanted.warps,
                      wanted.depth > 0 ? wanted.depth - plan.tiling.depth : 0,
                      wanted.rounds != any && plan.tiling.rounds != wanted.rounds,
                      planner.time_per_step(plan));
  };
  for (const int warps : warp_counts) {
    // Smaller tiles only serve to fill a GPU.
    if (best && warps != wanted.warps && std::ssize(best->tiles) > gpu.multiprocessors) continue;
    for (int last_depth = 0; const int rim : rims) {
      const int depth =
          std::clamp(rim / reach, 1, wanted.depth > 0 ? std::min(wanted.depth, max_steps) : max_steps);
      if (std::exchange(last_depth, depth) == depth) continue;
      TilePlan plan = planner.cover(depth, warps);
      if (plan.tiles.empty()) break;
      for (const Tiling::Rounds rounds : {apart, chained}) {
        plan.tiling.rounds = rounds;
        const bool is_possible =
            rounds == apart || (max_steps > depth && std::ssize(plan.tiles) <= max_chained_tiles);
        if (is_possible && (!best || rank(plan) < rank(*best))) best = plan;
      }
    }
  }
  if (!best) throw std::invalid_argument("no tile fits this rule's reach and the grid's features");
  if (best->tiling.rounds == chained) {
    planner.arrange_chained(*best);
  } else {
    planner.arrange_apart(*best);
  }
  return *std::move(best);
}

}  // namespace stencilsim::cuda
