#include "kernels/cuda/tile_plan.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>

namespace stencilsim::cuda {
namespace {

/// Columns in which a thread's widest load stays aligned.
constexpr int alignment = rims.front();

/// Lays bands of tiles from south to north. Every tile takes about the same time, so fewer is better.
class Cover {
 public:
  Cover(const FeatureMap& features, const RuleFacts& rule, Margin rim)
      : features_(features), variants_(rule.variants), rim_(rim) {}

  /// Empty if the rim leaves no room in a variant that the grid needs.
  [[nodiscard]] std::vector<Tile> tiles() const {
    std::vector<Tile> all;
    for (int y = 0; y < features_.extent().height;) {
      std::vector<Tile> best;
      int best_height = 0;
      for (const int height : band_heights(y)) {
        std::vector<Tile> tiles = band(y, height);
        if (tiles.empty() || (!best.empty() && tiles.size() * best_height >= best.size() * height)) continue;
        best = std::move(tiles);
        best_height = height;
      }
      if (best.empty()) return {};
      all.insert(all.end(), best.begin(), best.end());
      y += best_height;
    }
    return all;
  }

 private:
  /// The most that a tile can own.
  [[nodiscard]] Extent room(const VariantShape& variant) const {
    if (!variant.is_available) return {};
    return {(variant.tile().width - rim_.west - rim_.east) / alignment * alignment,
            variant.tile().height - rim_.south - rim_.north};
  }

  [[nodiscard]] std::vector<int> band_heights(int y) const {
    std::vector<int> heights;
    for (const VariantShape& variant : variants_) {
      const int height = std::min(room(variant).height, features_.extent().height - y);
      if (height > 0 && std::ranges::count(heights, height) == 0) heights.push_back(height);
    }
    return heights;
  }

  /// How far a variant gets from (x, y) before its rim meets a feature that it lacks.
  [[nodiscard]] int widest(const VariantShape& variant, int x, int y, int height) const {
    const auto width_of = [&](int units) {
      return std::min(units * alignment, features_.extent().width - x);
    };
    const auto fits = [&](int units) {
      return (features_.within(Region{x, y, width_of(units), height}.grown(rim_)) & ~variant.features) == 0;
    };
    int low = 0;
    int high = std::max(0, room(variant).width / alignment);
    if (fits(high)) return width_of(high);
    while (high - low > 1) {
      const int middle = std::midpoint(low, high);
      (fits(middle) ? low : high) = middle;
    }
    return width_of(low);
  }

  /// From west to east, each time with the stack of tiles that gains the most columns per tile.
  [[nodiscard]] std::vector<Tile> band(int y, int height) const {
    std::vector<Tile> tiles;
    for (int x = 0; x < features_.extent().width;) {
      struct {
        int variant = 0;
        int width = 0;
        int stack = 1;
      } best;
      for (int v = 0; v < std::ssize(variants_); ++v) {
        const Extent most = room(variants_[v]);
        if (most.height <= 0) continue;
        const int stack = ceil_div(height, most.height);
        if (most.width * best.stack <= best.width * stack) continue;
        const int width = widest(variants_[v], x, y, height);
        if (width * best.stack > best.width * stack) best = {v, width, stack};
      }
      if (best.width == 0) return {};
      for (int part = 0; part < best.stack; ++part) {
        const int from = height * part / best.stack;
        tiles.push_back({{x, y + from, best.width, height * (part + 1) / best.stack - from}, best.variant});
      }
      x += best.width;
    }
    return tiles;
  }

  const FeatureMap& features_;
  std::span<const VariantShape> variants_;
  Margin rim_;
};

TilePlan plan_at_depth(const FeatureMap& features, const RuleFacts& rule, int depth) {
  Margin rim = depth * rule.reach;
  rim.west = round_up(rim.west, alignment);
  return {.depth = depth,
          .rim = rim,
          .tiles = Cover(features, rule, rim).tiles(),
          .site_starts = {},
          .sites = {}};
}

TilePlan fastest_plan(const FeatureMap& features, const RuleFacts& rule, DepthChoice choice) {
  const int reach = std::max({1, rule.reach.west, rule.reach.east, rule.reach.south, rule.reach.north});
  const auto time_per_step = [&](const TilePlan& plan) {
    const int waves = ceil_div(static_cast<int>(plan.tiles.size()), choice.multiprocessors);
    return waves * (transfer_cost(rule.value_bytes) + plan.depth) / plan.depth;
  };
  std::optional<TilePlan> best;
  for (const int rim : rims) {
    const int depth = std::clamp(rim / reach, 1, choice.forced > 0 ? choice.forced : choice.max_steps);
    if (best && depth == best->depth) continue;
    TilePlan plan = plan_at_depth(features, rule, depth);
    if (plan.tiles.empty()) break;
    if (!best || choice.forced > 0 || time_per_step(plan) < time_per_step(*best)) best = std::move(plan);
  }
  if (!best) throw std::invalid_argument("no tile fits this rule's reach and the grid's features");
  return *best;
}

void deal_sites_to_threads(TilePlan& plan, const SiteIndex& index, const RuleFacts& rule) {
  for (Tile& tile : plan.tiles) {
    const Region computed = tile.owned.grown(plan.rim);
    std::vector<Site> sites = index.for_tile(computed, tile.owned);
    if (sites.empty()) continue;
    const ThreadShape shape = rule.variants[tile.variant].thread;
    const auto list_of = [&](const Site& site) {
      const int thread =
          (site.y - computed.y) / shape.rows * warp_lanes + (site.x - computed.x) / shape.columns;
      return thread * site_fields + site.field;
    };
    std::ranges::stable_sort(sites, {}, list_of);
    tile.site_list = static_cast<int>(plan.site_starts.size());
    auto site = sites.begin();
    for (int list = 0; list <= block_threads * site_fields; ++list) {
      plan.site_starts.push_back(static_cast<int>(plan.sites.size()));
      for (; site != sites.end() && list_of(*site) == list; ++site) {
        Site& local = plan.sites.emplace_back(*site);
        local.x = (site->x - computed.x) % shape.columns;
        local.y = (site->y - computed.y) % shape.rows;
      }
    }
  }
}

}  // namespace

TilePlan plan_tiles(const FeatureMap& features, const SiteIndex& sites, const RuleFacts& rule,
                    DepthChoice choice) {
  TilePlan plan = fastest_plan(features, rule, choice);
  if (!sites.all().empty()) deal_sites_to_threads(plan, sites, rule);
  return plan;
}

}  // namespace stencilsim::cuda
