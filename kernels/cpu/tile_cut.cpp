#include "kernels/cpu/tile_cut.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stencilsim::cpu {
namespace {

/// With less, a thread spends more time waiting for the others than computing.
constexpr int min_cells_per_thread = 8192;
/// A thread with more rows than this gets several shares, so that others can step in if it falls behind.
constexpr int usual_tile_height = 512;
constexpr int max_tile_height = 2048;

/// Times, in the units of VariantWork.
constexpr struct {
  double site = 150;
  double branch = 250;
  double node_state = 32;
  /// Moving a value into the ring or out of it, if a thread's share stays in its cache, and if not.
  double cached_move = 6;
  double move = 14;
} costs;

/// Rows with many poles overflow any cache. A shallower round then pays, but only down to some depth.
constexpr double most_ring_bytes = 3 << 20;
constexpr double least_fitting_depth = 16;

/// The size of a core's second-level cache.
double cache_bytes() {
  constexpr double usual = 1 << 20;
#ifdef _SC_LEVEL2_CACHE_SIZE
  if (const long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) return static_cast<double>(bytes);
#endif
  return usual;
}

/// A column of the grid that is one tile wide.
struct Strip {
  int x;
  int width;
  /// The work of one step in all rows before each row.
  std::vector<double> work_before;

  /// The rows may stick out of the grid.
  [[nodiscard]] double work_in(int first, int end) const {
    const int height = static_cast<int>(work_before.size()) - 1;
    const auto before = [&](int y) {
      const int periods = (y - wrapped(y, height)) / height;
      return periods * work_before.back() + work_before[wrapped(y, height)];
    };
    return before(end) - before(first);
  }
};

class Cutter {
 public:
  Cutter(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule)
      : extent_(grid.stored_extent()),
        rows_(setup.rows.empty() ? std::vector{Rows{0, extent_.height}} : setup.rows),
        reach_(std::max(1, rule.reach.widest())),
        value_bytes_(rule.value_bytes) {
    const int columns = ceil_div(extent_.width, row_bytes / value_bytes_);
    const int width = round_up(ceil_div(extent_.width, columns), block_side);
    for (int x = 0; x < extent_.width; x += width)
      strips_.push_back({x, std::min(width, extent_.width - x), std::vector<double>(extent_.height + 1)});
    const auto add = [&](int x, int y, double work) { strips_[x / width].work_before[y + 1] += work; };
    for (int y = 0; y < extent_.height; y += block_side) {
      for (int x = 0; x < extent_.width; x += block_side) {
        const VariantWork work =
            rule.work[rule.variant_for(grid.features().of_block(x / block_side, y / block_side))];
        for (int row = y; row < std::min(extent_.height, y + block_side); ++row) {
          add(x, row, block_side * work.per_step(grid.layers()));
          moved_ += block_side * work.per_round(grid.layers());
        }
      }
    }
    for (const Site& site : setup.sites) add(site.x, site.y, costs.site);
    for (const ListedNode& node : grid.nodes().all())
      add(node.x, node.y, costs.branch * node.branch_count + costs.node_state * node.state_count);
    for (Strip& strip : strips_) {
      heaviest_row_ = std::max(heaviest_row_, std::ranges::max(strip.work_before));
      std::partial_sum(strip.work_before.begin(), strip.work_before.end(), strip.work_before.begin());
      work_ += strip.work_before.back();
    }
  }

  [[nodiscard]] int count_shares(int threads) const {
    if (threads == 1) return 1;
    return threads * static_cast<int>(std::max(1.0, all_rows() / threads / usual_tile_height));
  }

  [[nodiscard]] bool is_cached(int threads) const {
    return moved_ * value_bytes_ < 2 * threads * cache_bytes();
  }

  /// A deeper round copies a tile less often, but wastes more work on its rim.
  [[nodiscard]] int best_depth(int threads) const {
    const double copy_in_steps = (is_cached(threads) ? costs.cached_move : costs.move) * moved_ / work_;
    const double height = std::min<double>(all_rows() / count_shares(threads), extent_.height);
    const double waste_per_step = reach_ * (1 / height + 1.0 / strips_[0].width);
    const double balanced = std::sqrt(copy_in_steps / waste_per_step);
    // A step keeps up to two more rows in flight.
    const double fitting = most_ring_bytes / (2 * heaviest_row_ * moved_ / work_ * value_bytes_);
    return std::max(
        1, static_cast<int>(std::lround(std::min(balanced, std::max(fitting, least_fitting_depth)))));
  }

  /// No more than `count` shares, of which the longest is as short as it can be.
  [[nodiscard]] std::vector<std::vector<Region>> shares(int count, int depth) const {
    // On average over a round, half of the rim is computed.
    const int rim = ceil_div(depth * reach_, 2);
    double enough = work_ / count;
    while (std::ssize(shares_within(enough, rim)) > count) enough *= 2;
    for (double too_little = enough / 2; enough > 1.002 * too_little;) {
      const double middle = std::midpoint(too_little, enough);
      (std::ssize(shares_within(middle, rim)) > count ? too_little : enough) = middle;
    }
    return shares_within(enough, rim);
  }

 private:
  [[nodiscard]] double all_rows() const {
    double rows = 0;
    for (const Rows range : rows_) rows += range.count;
    return rows * static_cast<double>(strips_.size());
  }

  /// Goes up one strip after another, and starts a new share whenever the work would pass the limit.
  [[nodiscard]] std::vector<std::vector<Region>> shares_within(double limit, int rim) const {
    std::vector<std::vector<Region>> shares(1);
    double left = limit;
    for (const Strip& strip : strips_) {
      for (const Rows rows : rows_) {
        for (int y = rows.first; y < rows.end();) {
          const auto work_of = [&](int height) { return strip.work_in(y - rim, y + height + rim); };
          if (work_of(1) > left && !shares.back().empty()) {
            shares.emplace_back();
            left = limit;
          }
          int height = 1;
          for (int too_high = std::min(rows.end() - y, max_tile_height) + 1; too_high - height > 1;) {
            const int middle = std::midpoint(height, too_high);
            (work_of(middle) <= left ? height : too_high) = middle;
          }
          shares.back().push_back({strip.x, y, strip.width, height});
          left -= work_of(height);
          y += height;
        }
      }
    }
    return shares;
  }

  Extent extent_;
  std::vector<Rows> rows_;
  int reach_;
  int value_bytes_;
  std::vector<Strip> strips_;
  /// The whole grid's work in a step, and the values that it moves in a round.
  double work_ = 0;
  double moved_ = 0;
  /// The most work in one row of a strip.
  double heaviest_row_ = 0;
};

}  // namespace

TileCut cut_into_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
  const std::int64_t cells = grid.stored_extent().cells();
  const auto threads = static_cast<int>(
      std::clamp<std::int64_t>(cells / min_cells_per_thread, 1, grid.device().options().threads));
  const Cutter cutter(grid, setup, rule);
  const int wanted = grid.device().tiling_for(rule.name, rule.value_bytes, cells).depth;
  const int depth = std::min({wanted > 0 ? wanted : cutter.best_depth(threads), setup.max_steps,
                              max_rim / std::max(1, rule.reach.widest())});
  return {depth, threads, cutter.is_cached(threads), cutter.shares(cutter.count_shares(threads), depth)};
}

}  // namespace stencilsim::cpu
