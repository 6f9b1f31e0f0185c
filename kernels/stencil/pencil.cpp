#include "kernels/stencil/pencil.hpp"

#include <limits>

namespace stencilsim::detail {

std::optional<PencilShape> PencilShape::fit(const PencilLimits& limits, int value_bytes, Margin reach,
                                            int inputs) {
  PencilShape shape{{limits.row_bytes / value_bytes, 0}, reach, limits.least_ahead};
  // Each row's owned cells start on a word.
  shape.rim.west = round_up(reach.west, word_bytes / value_bytes);
  shape.rim.east = round_up(reach.east, word_bytes / value_bytes);
  const auto rows_that_fit = [&] {
    const std::int64_t row_bytes = std::int64_t{shape.slots()} * shape.pitch() * value_bytes +
                                   shape.pieces_per_row() * limits.bytes_per_piece;
    return static_cast<int>(limits.most_bytes / inputs / row_bytes) - reach.south - reach.north;
  };
  shape.owned.height = std::min(rows_that_fit(), limits.most_rows) / max_batch_rows * max_batch_rows;
  if (shape.owned.height < limits.least_rows) return std::nullopt;
  // Any room that is left serves to load further ahead.
  shape.ahead = limits.most_ahead;
  while (rows_that_fit() < shape.owned.height) --shape.ahead;
  return shape;
}

void PencilShape::share_out(Extent3 cells, int workers) {
  // Short pencils keep all workers busy to the end, but each has to fill its ring first.
  constexpr int most_turns = 8;
  length = cells.depth;
  const std::int64_t side_by_side = count_in(cells).cells();
  std::int64_t least_time = std::numeric_limits<std::int64_t>::max();
  for (std::int64_t turns = 1; turns <= most_turns; ++turns) {
    const std::int64_t parts = std::clamp<std::int64_t>(turns * workers / side_by_side, 1, cells.depth);
    const int planes = ceil_div(cells.depth, static_cast<int>(parts));
    const std::int64_t time = ceil_div<std::int64_t>(parts * side_by_side, workers) * (planes + slots());
    if (time < least_time) {
      least_time = time;
      length = planes;
    }
  }
}

}  // namespace stencilsim::detail
