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
  Planner(const FeatureMap& features, std::span<const Rows> rows, const RuleFacts& rule, const GpuFacts& gpu)
      : features_(features), rows_(rows.begin(), rows.end()), rule_(rule), gpu_(gpu) {
    if (rows.empty()) rows_ = {{0, features.extent().height}};
  }

  [[nodiscard]] TilePlan cover(int depth, int warps) const {
    Margin rim = depth * rule_.reach;
    rim.west = round_up(rim.west, tile_alignment);
    return {{depth, warps}, rim, cover_with_tiles(features_, rows_, rule_.variants, rim, warps)};
  }

  [[nodiscard]] double time_per_step(const TilePlan& plan) const {
    double total = 0;
    double slowest = 0;
    for (const Tile& tile : plan.tiles) {
      const double time = time_of(tile, plan.tiling);
      total += time;
      slowest = std::max(slowest, time);
    }
    if (2 * plan.tiling.warps <= block_warps && std::ssize(plan.tiles) > gpu_.multiprocessors)
      slowest *= costs.paired;
    double round = std::max(slowest, total / gpu_.multiprocessors);
    // A launch ends with its last tile.
    if (plan.tiling.rounds == Tiling::Rounds::apart) round += slowest / 2 + costs.launch;
    return std::max(round, time_in_memory(plan)) / plan.tiling.depth;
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
      // TMA does not wrap around.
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
    std::vector<std::vector<int>> lists;
    for (const Tile& tile : plan.tiles) {
      std::vector<int>& list = lists.emplace_back();
      for (int other = 0; other < std::ssize(plan.tiles); ++other) {
        // A tile reads what some neighbours wrote, and overwrites what others read.
        const Region theirs = plan.tiles[other].owned;
        if (overlap(tile.owned.grown(plan.rim), theirs) || overlap(theirs.grown(plan.rim), tile.owned))
          list.push_back(other);
      }
      plan.neighbours_per_tile =
          std::max(plan.neighbours_per_tile, round_up(static_cast<int>(list.size()), warp_lanes));
    }
    for (int tile = 0; tile < std::ssize(lists); ++tile) {
      lists[tile].resize(plan.neighbours_per_tile, tile);
      plan.neighbours.insert(plan.neighbours.end(), lists[tile].begin(), lists[tile].end());
    }
  }

 private:
  [[nodiscard]] double time_of(const Tile& tile, Tiling tiling) const {
    const auto cells = static_cast<double>(rule_.variants[0].tile(tiling.warps).cells());
    const double slowness = rule_.value_bytes == 4 ? 1 : costs.float64 * gpu_.float64_slowness;
    const double work = cells * (rule_.reads + rule_.loaded_fields) * costs.value * slowness;
    const bool is_bare = tile.variant == 0;
    const bool is_staged = is_bare && tiling.rounds == Tiling::Rounds::apart && can_stage(tiling.warps);
    const double bytes = cells * (rule_.loaded_fields + rule_.stored_fields) * rule_.value_bytes;
    const double moving = costs.tile + bytes * (is_staged ? costs.staged_byte : costs.byte);
    return tiling.depth * (costs.step + work * (is_bare ? 1 : costs.featured_work)) +
           moving * (is_bare ? 1 : costs.featured_moving);
  }

  [[nodiscard]] double time_in_memory(const TilePlan& plan) const {
    double cells = 0;
    for (const Rows rows : rows_) cells += 1.0 * rows.count * features_.extent().width;
    const double in_rims =
        static_cast<double>(plan.tiles.size() * rule_.variants[0].tile(plan.tiling.warps).cells()) - cells;
    const double bytes = cells * (rule_.loaded_fields + rule_.stored_fields) * rule_.value_bytes;
    if (bytes < static_cast<double>(gpu_.cache_bytes)) return 0;
    return (bytes + costs.rim_misses * in_rims * rule_.loaded_fields * rule_.value_bytes) *
           costs.memory_byte / gpu_.multiprocessors;
  }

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
  std::vector<Rows> rows_;
  const RuleFacts& rule_;
  const GpuFacts& gpu_;
};

}  // namespace

TilePlan plan_tiles(const FeatureMap& features, const RuleFacts& rule, const GpuFacts& gpu, int max_steps,
                    Tiling wanted, std::span<const Rows> rows) {
  using enum Tiling::Rounds;
  const Planner planner(features, rows, rule, gpu);
  const int reach = std::max(1, rule.reach.widest());
  std::optional<TilePlan> best;
  // The nearest to what is wanted, and then the fastest.
  const auto rank = [&](const TilePlan& plan) {
    return std::tuple(wanted.warps > 0 && plan.tiling.warps != wanted.warps,
                      wanted.depth > 0 ? wanted.depth - plan.tiling.depth : 0,
                      wanted.rounds != any && plan.tiling.rounds != wanted.rounds,
                      planner.time_per_step(plan));
  };
  const auto consider = [&](TilePlan plan) {
    for (const Tiling::Rounds rounds : {apart, chained}) {
      plan.tiling.rounds = rounds;
      const bool is_possible = rounds == apart || (rows.empty() && max_steps > plan.tiling.depth &&
                                                   std::ssize(plan.tiles) <= max_chained_tiles);
      if (is_possible && (!best || rank(plan) < rank(*best))) best = plan;
    }
  };
  const int deepest = wanted.depth > 0 ? std::min(wanted.depth, max_steps) : max_steps;
  for (const int warps : warp_counts) {
    // Smaller tiles only serve to fill a GPU.
    if (best && warps != wanted.warps && std::ssize(best->tiles) > 4 * std::int64_t{gpu.multiprocessors})
      continue;
    for (int last_depth = 0; const int rim : rims) {
      const int depth = std::clamp(rim / reach, 1, deepest);
      if (std::exchange(last_depth, depth) == depth) continue;
      TilePlan plan = planner.cover(depth, warps);
      if (plan.tiles.empty()) break;
      consider(std::move(plan));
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
