#include "kernels/cpu/tile_sweep.hpp"

#include <algorithm>

#include "kernels/cpu/row_traffic.hpp"

namespace stencilsim::cpu {
namespace {

class TileSweep {
 public:
  TileSweep(const Round& round, const Tile& tile, RowRing& ring)
      : round_(round),
        tile_(tile),
        view_{.rule = round.advance.rule,
              .series = series_,
              .rows = ring.rows_from(tile.computed.y),
              .x = tile.computed.x,
              .sites = tile.sites.data(),
              .nodes = tile.nodes.data(),
              .coming = ring.coming()} {}

  void run() {
    if (owned_.count == 0) return;
    const Rows loaded = needed_before(0).rows & tile_.computed_rows();
    const int band = plan_.band_rows;
    const int lag = plan_.round_lag(steps_);
    for (int lead = loaded.end() - band; lead + lag + band > owned_.first; lead -= band) {
      load(Rows{lead, band} & loaded);
      const Rows done = Rows{lead + lag, band} & owned_;
      if (tile_.prefetches) list_lines(round_, tile_, Rows{lead - band, band} & loaded, done, view_.coming);
      for (int step = 0; step < steps_; ++step)
        take_step(step, lead + plan_.first_lag + step * plan_.step_lag);
      store_rows(round_, tile_, view_.rows, done);
    }
  }

 private:
  /// The rows, and the tile's columns in whole lines, on which the owned cells depend.
  struct Needed {
    Rows rows;
    Stretch columns;
  };

  [[nodiscard]] Needed needed_before(int step) const {
    const Region region =
        Region{tile_.owned.x - tile_.computed.x, owned_.first, tile_.owned.width, owned_.count}.grown(
            (steps_ - step) * round_.rule.reach);
    return {{region.y, region.height}, {region.x & -line_, (region.x + region.width + line_ - 1) & -line_}};
  }

  void load(Rows rows) {
    load_rows(round_, tile_, view_.rows, rows);
    view_.step = first_step_;
    for (int y = rows.first; y < rows.end(); ++y) {
      for (const Task& task : tile_.row(y).preparation.of(tile_.tasks))
        task.loop(view_, {y, 1}, task.range.first, task.range.end);
    }
  }

  void take_step(int step, int y) {
    if (!tile_.band_starts.contains(y)) return;
    const Stretch columns = needed_before(step).columns;
    const Rows yield = needed_before(step + 1).rows;
    view_.step = first_step_ + step;
    for (const Task& task : tile_.tasks_of_band(y)) {
      const Rows rows = Rows{y + task.first_row, task.rows} &
                        Rows{yield.first - task.south_rim, yield.count + task.south_rim + task.north_rim};
      const int begin = task.is_over_list ? task.range.first : std::max(task.range.first, columns.first);
      const int end = task.is_over_list ? task.range.end : std::min(task.range.end, columns.end);
      if (rows.count > 0 && begin < end) task.loop(view_, rows, begin, end);
    }
  }

  const Round& round_;
  const Tile& tile_;
  const TilePlan& plan_ = round_.plan;
  const Series& series_ = round_.advance.series;
  int line_ = line_bytes / round_.rule.value_bytes;
  int first_step_ = series_.first_step(round_.number);
  int steps_ = series_.steps_of(round_.number);
  /// The rows that the round has to write.
  Rows owned_ =
      Rows{tile_.owned.y, tile_.owned.height} & series_.rows_needed_after(round_.number, round_.rule.reach);
  TileView view_;
};

}  // namespace

void sweep_tile(const Round& round, const Tile& tile, RowRing& ring) { TileSweep(round, tile, ring).run(); }

}  // namespace stencilsim::cpu
