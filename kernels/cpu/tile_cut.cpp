#include "kernels/cpu/tile_cut.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/cpu/cache_room.hpp"

namespace stencilsim::cpu {
namespace {

/// With less, a thread spends more time waiting for the others than computing.
constexpr int min_cells_per_thread = 8192;
/// A thread with more rows than this gets several shares, so that others can step in if it falls behind.
constexpr int usual_tile_height = 512;
/// Narrow rows would lose too much to a wider rim than this.
constexpr int narrow_rim = 32;

/// Times, in the units of VariantWork.
constexpr struct {
  double site = 150;
  double branch = 250;
  double node_state = 32;
  /// Moving a value into the ring or out of it, if a thread's share stays in its cache, and if not.
  double cached_move = 6;
  double move = 14;
  /// A step's part in moving a value of a feature's field, which goes in short pieces, block by block.
  double feature_move = 1.1;
} costs;

/// Rows with many poles overflow any cache. A shallower round then pays, but only down to some depth.
constexpr double least_fitting_depth = 16;

/// A column of the grid that is one tile wide.
struct Strip {
  int x;
  int width;
  /// The work of one step in all rows before each row.
  std::vector<double> work_before;

  /// The rows may stick out of the grid. Those beyond a wall take no work.
  [[nodiscard]] double work_in(int first, int end, bool has_walls) const {
    const int height = static_cast<int>(work_before.size()) - 1;
    const auto before = [&](int y) {
      if (has_walls) return work_before[std::clamp(y, 0, height)];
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
        has_walls_(walls_of(grid, setup)),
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
        const double of_features = costs.feature_move * (work.moved - rule.work[0].moved);
        for (int row = y; row < std::min(extent_.height, y + block_side); ++row) {
          add(x, row, block_side * (work.per_step(grid.layers()) + of_features));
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
    return (is_narrow() ? 2 : 4) * std::clamp(step_lag, 1, 2);
  }

  /// A deeper round copies a tile less often, but wastes more work on its rim.
  [[nodiscard]] int best_depth() const {
    const double copy_in_steps = (is_cached() ? costs.cached_move : costs.move) * moved_ / work_;
    const double height = std::min<double>(all_rows() / count_shares(), extent_.height);
    const double waste_per_step = reach_ * (1 / height + 1.0 / strips_[0].width);
    const double balanced = std::sqrt(copy_in_steps / waste_per_step);
    // A step keeps up to two more rows in flight.
    const double fitting = room_.ring_bytes / (2 * heaviest_row_ * moved_ / work_ * value_bytes_);
    const double deepest = static_cast<double>(is_narrow() ? narrow_rim : max_rim) / reach_;
    return std::max(
        1,
        static_cast<int>(std::lround(std::min({balanced, deepest, std::max(fitting, least_fitting_depth)}))));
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
    const int most = std::min(room_.row_bytes / value_bytes_, widest_tile(value_bytes_));
    return std::clamp(static_cast<int>(2 * side), narrow_row_bytes / value_bytes_, most) / block_side *
           block_side;
  }

  [[nodiscard]] bool is_narrow() const { return strips_[0].width * value_bytes_ <= narrow_row_bytes; }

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
          const auto work_of = [&](int height) {
            return strip.work_in(y - rim, y + height + rim, has_walls_[1]);
          };
          if (work_of(1) > left && !shares.back().empty()) {
            shares.emplace_back();
            left = limit;
          }
          int height = 1;
          for (int too_high = rows.end() - y + 1; too_high - height > 1;) {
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
  std::array<bool, 2> has_walls_;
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
