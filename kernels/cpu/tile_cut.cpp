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
/// A few rows this long fit into the first-level cache, with the fields of a plain rule.
constexpr int narrow_row_bytes = 2048;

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
constexpr double least_fitting_depth = 16;

/// What a core's caches allow.
struct CacheRoom {
  double second_level_bytes;
  /// The most for a tile's row without its rim, and for all the rows in flight.
  int row_bytes;
  double ring_bytes;
};

CacheRoom cache_room([[maybe_unused]] int threads) {
  CacheRoom room{.second_level_bytes = 1 << 20, .row_bytes = narrow_row_bytes, .ring_bytes = 3 << 20};
#ifdef _SC_LEVEL2_CACHE_SIZE
  const auto second_level = static_cast<double>(sysconf(_SC_LEVEL2_CACHE_SIZE));
  const auto third_level = static_cast<double>(sysconf(_SC_LEVEL3_CACHE_SIZE));
  // Even narrow rows overflow a small second level. Long ones then pay, with their smaller share of rim.
  if (second_level > 0 && second_level < room.second_level_bytes) {
    room.ring_bytes = std::max(room.ring_bytes, third_level / 2 / threads);
    room.row_bytes =
        static_cast<int>(std::clamp<double>(third_level / threads / 1024, narrow_row_bytes, max_row_bytes));
  }
  if (second_level > 0) room.second_level_bytes = second_level;
#endif
  return room;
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
  Cutter(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, int threads)
      : threads_(threads),
        room_(cache_room(threads)),
        extent_(grid.stored_extent()),
        rows_(setup.rows.empty() ? std::vector{Rows{0, extent_.height}} : setup.rows),
        reach_(std::max(1, rule.reach.widest())),
        value_bytes_(rule.value_bytes) {
    const int columns = ceil_div(extent_.width, widest_strip());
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

  [[nodiscard]] int count_shares() const {
    if (threads_ == 1) return 1;
    return threads_ * static_cast<int>(std::max(1.0, all_rows() / threads_ / usual_tile_height));
  }

  [[nodiscard]] bool is_cached() const {
    return moved_ * value_bytes_ < 2 * threads_ * room_.second_level_bytes;
  }

  /// A step finds half of a narrow band in the first-level cache, where the last step left it. Long rows are
  /// gone from there anyway, and a taller band spares calls.
  [[nodiscard]] int band_rows(int step_lag) const {
    return (strips_[0].width * value_bytes_ > narrow_row_bytes ? 4 : 2) * std::max(1, step_lag);
  }

  /// A deeper round copies a tile less often, but wastes more work on its rim.
  [[nodiscard]] int best_depth() const {
    const double copy_in_steps = (is_cached() ? costs.cached_move : costs.move) * moved_ / work_;
    const double height = std::min<double>(all_rows() / count_shares(), extent_.height);
    const double waste_per_step = reach_ * (1 / height + 1.0 / strips_[0].width);
    const double balanced = std::sqrt(copy_in_steps / waste_per_step);
    // A step keeps up to two more rows in flight.
    const double fitting = room_.ring_bytes / (2 * heaviest_row_ * moved_ / work_ * value_bytes_);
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
  /// A thread's share should not be much wider than tall, or its rim grows again.
  [[nodiscard]] int widest_strip() const {
    const double side = std::sqrt(static_cast<double>(extent_.cells()) / threads_);
    return std::clamp(static_cast<int>(2 * side) / block_side * block_side, narrow_row_bytes / value_bytes_,
                      room_.row_bytes / value_bytes_ / block_side * block_side);
  }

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

  int threads_;
  CacheRoom room_;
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

TileCut cut_into_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, int step_lag) {
  const std::int64_t cells = grid.stored_extent().cells();
  const auto threads = static_cast<int>(
      std::clamp<std::int64_t>(cells / min_cells_per_thread, 1, grid.device().options().threads));
  const Cutter cutter(grid, setup, rule, threads);
  const int wanted = grid.device().tiling_for(rule.name, rule.value_bytes, cells).depth;
  const int depth = std::min({wanted > 0 ? wanted : cutter.best_depth(), setup.max_steps,
                              max_rim / std::max(1, rule.reach.widest())});
  return {depth, cutter.band_rows(step_lag), threads, cutter.is_cached(),
          cutter.shares(cutter.count_shares(), depth)};
}

}  // namespace stencilsim::cpu
