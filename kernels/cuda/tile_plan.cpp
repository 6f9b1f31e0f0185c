#include "kernels/cuda/tile_plan.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <ranges>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "kernels/core/parallel.hpp"
#include "kernels/cuda/room_builder.hpp"

namespace stencilsim::cuda {
namespace {

/// The best few covers of a greedy search are made again by a broader one.
constexpr int refined_covers = 4;
constexpr int refined_breadth = 8;
constexpr int refined_breadth_if_large = 3;

/// What tiles have to do beside their cells.
struct Chores {
  const NodeList& nodes;
  /// Has a feature where there are sites. Without it, a tile's room tells.
  const FeatureMap* sites = nullptr;

  /// A round's time with all that.
  [[nodiscard]] double time_of(const TileCosts& costs, const Tile& tile) const {
    int branches = 0;
    int states = 0;
    if (costs.variants()[tile.variant].has_nodes) {
      for (const ListedNode& node : nodes_of(tile, costs, nodes)) {
        branches += node.branch_count;
        states += node.state_count;
      }
    }
    const bool has_sites =
        sites != nullptr ? sites->within(tile.owned) != 0 : branches == 0 && tile.image_length > 0;
    return costs.time_of(tile) + costs.time_of_nodes(tile, branches, states) +
           (has_sites ? costs.time_of_sites() : 0);
  }
};

/// Halves a tile along the axis that leaves the quicker halves. Returns the tile alone if neither cut gains.
std::vector<Tile> best_halves(const TileCosts& costs, const Tile& whole, const Chores& chores) {
  const auto [x, y, width, height] = whole.owned;
  const int west = width / 2 / tile_alignment * tile_alignment;
  const int south = height / 2;
  const auto tile = [&](Region owned) { return costs.tile(owned, whole.variant); };
  std::vector<std::vector<Tile>> ways{{whole}};
  if (west > 0) ways.push_back({tile({x, y, west, height}), tile({x + west, y, width - west, height})});
  if (south > 0) ways.push_back({tile({x, y, width, south}), tile({x, y + south, width, height - south})});
  return std::ranges::min(ways, {}, [&](const std::vector<Tile>& parts) {
    return std::max(chores.time_of(costs, parts.front()), chores.time_of(costs, parts.back()));
  });
}

/// Halves the chained tiles whose nodes or sites would keep all others waiting in every round.
void relieve_slowest(TilePlan& plan, const Chores& chores) {
  constexpr int most_cuts = 64;
  std::vector<Tile> tiles = plan.tiles;
  std::vector<double> times;
  for (const Tile& tile : tiles) times.push_back(chores.time_of(plan.costs, tile));
  double best = HUGE_VAL;
  for (int cuts = 0; cuts <= most_cuts; ++cuts) {
    const auto slowest = std::ranges::max_element(times) - times.begin();
    const double waiting = timings.queued * times[slowest];
    const double working = std::reduce(times.begin(), times.end()) / plan.costs.gpu().multiprocessors;
    if (std::max(waiting, working) < best) {
      best = std::max(waiting, working);
      plan.tiles = tiles;
    }
    if (waiting <= working) return;
    const std::vector<Tile> halves = best_halves(plan.costs, tiles[slowest], chores);
    if (halves.size() == 1) return;
    tiles[slowest] = halves[0];
    times[slowest] = chores.time_of(plan.costs, halves[0]);
    tiles.push_back(halves[1]);
    times.push_back(chores.time_of(plan.costs, halves[1]));
  }
}

bool shares_sectors(const TileCosts& costs, const Tile& tile) {
  const auto splits = [&](int x) {
    return x < costs.grid().extent.width && x % (sector_bytes / costs.rule().value_bytes) != 0;
  };
  return splits(tile.owned.x) || splits(tile.owned.x + tile.owned.width);
}

double time_per_step(const TilePlan& plan, const Chores& chores) {
  const GpuFacts& gpu = plan.costs.gpu();
  double total = 0;
  double slowest = 0;
  double owned_bytes = 0;
  double memory_bytes = 0;
  double with_shared_sectors = 0;
  for (const Tile& tile : plan.tiles) {
    const double time = chores.time_of(plan.costs, tile);
    total += time;
    with_shared_sectors += shares_sectors(plan.costs, tile) ? time : 0;
    slowest = std::max(slowest, time);
    owned_bytes += plan.costs.owned_bytes(tile);
    memory_bytes += plan.costs.memory_bytes(tile);
  }
  const double cache_share = owned_bytes / static_cast<double>(std::max<std::int64_t>(gpu.cache_bytes, 1));
  if (cache_share >= timings.crowded_cache) total += (timings.shared_sectors - 1) * with_shared_sectors;
  const bool is_apart = plan.costs.tiling().rounds == Tiling::Rounds::apart;
  const int each = std::ssize(plan.tiles) > gpu.multiprocessors ? plan.costs.blocks_per_multiprocessor() : 1;
  const int blocks = each * gpu.multiprocessors;
  const double slowdown = each > 1 ? timings.paired : 1;
  slowest *= slowdown * (!is_apart && std::ssize(plan.tiles) > blocks ? timings.queued : 1);
  double round = std::max(slowest, slowdown * total / blocks);
  // A launch ends with its last tile.
  if (is_apart) round += slowest / 2 + timings.launch;
  if (cache_share >= 1) round = std::max(round, memory_bytes * timings.memory_byte / gpu.multiprocessors);
  return round / plan.costs.tiling().depth;
}

/// The depths and the numbers of warps that are worth trying.
std::vector<Tiling> tilings_to_try(const RuleSpec& rule, const PlanRequest& request, bool fills_gpu) {
  const Tiling wanted = request.wanted;
  const int deepest = wanted.depth > 0 ? std::min(wanted.depth, request.max_steps) : request.max_steps;
  std::vector<Tiling> tilings;
  for (const int warps : warp_counts) {
    // Blocks that leave registers unused only serve to fill a GPU.
    if (fills_gpu && block_warps % warps != 0 && warps != wanted.warps) continue;
    for (int last_depth = 0; const int rim : rims) {
      int depth = std::clamp(rim / std::max(1, rule.reach.widest()), 1, deepest);
      while (request.period % depth != 0) --depth;
      if (std::exchange(last_depth, depth) != depth)
        tilings.push_back({depth, warps, Tiling::Rounds::chained});
    }
  }
  return tilings;
}

/// The best plan so far with one depth, one number of warps, and bands along one axis, with or without a
/// stage.
struct Candidate {
  Tiling tiling;
  int axis;
  /// Any plan before none, then the nearest to what is wanted, and then the fastest.
  std::tuple<bool, bool, int, bool, bool, double> rank{true, false, 0, false, false, 0};
  std::unique_ptr<TilePlan> plan = {};

  void consider(TilePlan other, const Chores& chores, Tiling wanted) {
    const Tiling found = other.costs.tiling();
    const decltype(rank) its_rank(false, wanted.warps > 0 && found.warps != wanted.warps,
                                  wanted.depth > 0 ? wanted.depth - found.depth : 0,
                                  wanted.rounds != Tiling::Rounds::any && found.rounds != wanted.rounds,
                                  wanted.staging != Tiling::Staging::any && found.staging != wanted.staging,
                                  time_per_step(other, chores));
    if (its_rank >= rank) return;
    rank = its_rank;
    plan = std::make_unique<TilePlan>(std::move(other));
  }

  /// Considers a cover with its rounds apart, and chained.
  void consider_each_way(const std::vector<Tile>& tiles, const TileCosts& costs, const Chores& chores,
                         const PlanRequest& request) {
    const auto with = [&](Tiling::Rounds rounds) {
      const Tiling way{tiling.depth, tiling.warps, rounds, tiling.staging};
      return TilePlan{{costs.rule(), costs.variants(), costs.gpu(), costs.grid(), way}, tiles};
    };
    consider(with(Tiling::Rounds::apart), chores, request.wanted);
    if (!request.rows.empty() || request.max_steps <= tiling.depth || std::ssize(tiles) > max_chained_tiles ||
        tiling.staging != Tiling::Staging::off)
      return;
    TilePlan chained = with(Tiling::Rounds::chained);
    relieve_slowest(chained, chores);
    consider(std::move(chained), chores, request.wanted);
  }
};

bool overlap(Region a, Region b, Extent extent) {
  const auto along = [](int first, int length, int other, int other_length, int period) {
    const int offset = wrapped(other - first, period);
    return offset < length || offset + other_length > period;
  };
  return along(a.y, a.height, b.y, b.height, extent.height) &&
         along(a.x, a.width, b.x, b.width, extent.width);
}

}  // namespace

TilePlan plan_tiles(const FeatureMap& features, const RuleSpec& rule, const KernelShape& kernel,
                    const GpuFacts& gpu, const PlanRequest& request) {
  using enum Tiling::Rounds;
  const Rows all_rows{0, features.extent().height};
  const std::span<const Rows> rows = request.rows.empty() ? std::span(&all_rows, 1) : request.rows;
  std::int64_t cells = 0;
  for (const Rows range : rows) cells += Extent{features.extent().width, range.count}.cells();
  const bool fills_gpu = cells > 2 * kernel[0].tile(block_warps).cells() * gpu.multiprocessors;
  const GridFacts grid{features.extent(), request.layers, request.has_walls};
  FeatureMap sites(features.extent(), features.patch_side());
  for (const Site& site : request.sites) sites.mark({site.x, site.y, 1, 1}, 1);
  const Chores chores{features.nodes(), &sites};
  const Ground ground(features, sites, rows);
  std::vector<Candidate> candidates;
  for (Tiling tiling : tilings_to_try(rule, request, fills_gpu)) {
    for (const Tiling::Staging staging : {Tiling::Staging::off, Tiling::Staging::on}) {
      tiling.staging = staging;
      const bool may_stage = fills_gpu && TileCosts(rule, kernel, gpu, grid, tiling).stage_bytes() > 0;
      if (staging == Tiling::Staging::on && !may_stage) continue;
      for (const int axis : {0, 1}) candidates.push_back({tiling, axis});
    }
  }

  const auto search = [&](std::ptrdiff_t count, int breadth) {
    parallel_for(request.threads, static_cast<int>(std::min(count, std::ssize(candidates))), [&](int i) {
      const TileCosts costs(rule, kernel, gpu, grid, candidates[i].tiling);
      const auto consider = [&](bool sets_dearest_apart) {
        const std::vector<Tile> tiles =
            cover_with_tiles(ground, costs, {candidates[i].axis, breadth, sets_dearest_apart});
        if (!tiles.empty()) candidates[i].consider_each_way(tiles, costs, chores, request);
      };
      consider(false);
      if (breadth == refined_breadth) consider(true);
    });
    std::ranges::stable_sort(candidates, {}, &Candidate::rank);
    if (!candidates[0].plan)
      throw std::invalid_argument("no tile fits this rule's reach and the grid's features");
    return *candidates[0].plan;
  };
  const bool is_large = std::ssize(search(std::ssize(candidates), 1).tiles) > max_chained_tiles;
  TilePlan plan = search(refined_covers, is_large ? refined_breadth_if_large : refined_breadth);
  // The model charges a stage with the cache that it takes from the other tiles, but mostly their rooms and
  // banks take that anyway.
  const bool has_many_plain = 4 * std::ranges::count(plan.tiles, 0, &Tile::variant) >= std::ssize(plan.tiles);
  if (Tiling tiling = plan.costs.tiling(); fills_gpu && has_many_plain && tiling.rounds == apart &&
                                           request.wanted.staging == Tiling::Staging::any) {
    tiling.staging = Tiling::Staging::on;
    plan.costs = TileCosts(rule, kernel, gpu, grid, tiling);
  }
  return plan;
}

void order_tiles(TilePlan& plan, const NodeList& nodes) {
  if (plan.costs.tiling().rounds == Tiling::Rounds::apart) {
    // Each block takes every n-th tile, so like tiles go together, the slower ones first. Rows of tiles keep
    // the rims that they share in the cache.
    std::ranges::stable_sort(plan.tiles, {}, [](const Tile& tile) {
      return std::tuple(!tile.keeps_stage, -tile.variant, tile.image_length == 0, tile.owned.y);
    });
    return;
  }
  // Tiles are taken in order, round after round, so neighbours should lie near one another in it. If they
  // meet across the seam, the order runs from both sides of the grid toward its middle.
  const GridFacts& grid = plan.costs.grid();
  std::ranges::stable_sort(plan.tiles, {}, [&](const Tile& tile) {
    const int middle = tile.owned.y + tile.owned.height / 2;
    return grid.has_walls[1] ? middle : std::min(middle, grid.extent.height - middle);
  });
  // A slow tile goes earlier, so that it is half done when its neighbours are.
  std::vector<std::pair<double, Tile>> starts;
  for (double due = 0; const Tile& tile : plan.tiles) {
    const double time = Chores{nodes}.time_of(plan.costs, tile);
    starts.emplace_back(due - time / 2, tile);
    due += time / (plan.costs.gpu().multiprocessors * plan.costs.blocks_per_multiprocessor());
  }
  std::ranges::stable_sort(starts, {}, &std::pair<double, Tile>::first);
  std::ranges::copy(starts | std::views::values, plan.tiles.begin());
}

void stage_tiles(TilePlan& plan, int blocks, const std::function<bool(int tile)>& may_come_early) {
  const Extent extent = plan.costs.grid().extent;
  if (plan.costs.stage_bytes() == 0) return;
  std::vector<int> staged_by_block(blocks);
  for (int i = blocks; i < std::ssize(plan.tiles); ++i) {
    Tile& tile = plan.tiles[i];
    const Tile& before = plan.tiles[i - blocks];
    const Region computed = tile.owned.grown(plan.costs.rim());
    // TMA does not wrap around.
    const bool is_inside = tile.first_column() >= 0 && computed.y >= 0 &&
                           computed.x + computed.width <= extent.width &&
                           computed.y + computed.height <= extent.height;
    if (is_inside && plan.costs.variants()[tile.variant].may_be_staged && before.variant == tile.variant &&
        !before.keeps_stage && !tile.keeps_stage && may_come_early(i))
      tile.stage_phase = static_cast<std::int8_t>(staged_by_block[i % blocks]++ % 2);
  }
}

void share_banks(TilePlan& plan, int blocks) {
  for (std::size_t i = 0; i + blocks < plan.tiles.size(); ++i) {
    Tile& tile = plan.tiles[i];
    const Tile& next = plan.tiles[i + blocks];
    if (next.variant == tile.variant && tile.image_length == 0 && next.image_length == 0)
      tile.keeps_stage = false;
  }
}

Neighbours find_neighbours(const TilePlan& plan, std::span<const std::vector<Region>> also_read,
                           int threads) {
  const Extent extent = plan.costs.grid().extent;
  const auto count = static_cast<int>(plan.tiles.size());
  const auto reads = [&](int tile, int other) {
    const auto is_theirs = [&](Region read) { return overlap(read, plan.tiles[other].owned, extent); };
    return is_theirs(plan.costs.needed_by(plan.tiles[tile])) ||
           (!also_read.empty() && std::ranges::any_of(also_read[tile], is_theirs));
  };
  std::vector<std::vector<int>> lists(count);
  parallel_rows(threads, count, count, [&](int tile) {
    for (int other = 0; other < count; ++other) {
      // A tile reads what some neighbours wrote, and overwrites what others read.
      if (reads(tile, other) || reads(other, tile)) lists[tile].push_back(other);
    }
  });
  Neighbours neighbours;
  for (const std::vector<int>& list : lists)
    neighbours.per_tile = std::max(neighbours.per_tile, round_up(static_cast<int>(list.size()), warp_lanes));
  for (int tile = 0; tile < count; ++tile) {
    lists[tile].resize(neighbours.per_tile, tile);
    neighbours.lists.insert(neighbours.lists.end(), lists[tile].begin(), lists[tile].end());
  }
  return neighbours;
}

}  // namespace stencilsim::cuda
