#include "kernels/stencil/tile.hpp"

namespace stencilsim::detail {

std::optional<TileShape> TileShape::fit(const TileLimits& limits, int value_bytes, Margin reach, int steps,
                                        int constants) {
  const int sector = sector_bytes / value_bytes;
  const int columns = limits.row_bytes / value_bytes;
  const int planes = constants + (steps > 1 ? 2 : 1);
  const int room = limits.most_bytes / value_bytes / planes;

  Margin rim = steps * reach;
  rim.west = round_up(rim.west, sector);
  rim.east = round_up(rim.east, sector);
  const Margin extra = (steps - 1) * reach;
  const int width = (columns - extra.west - extra.east) / sector * sector;
  if (4 * width < 3 * columns) return std::nullopt;

  const int pitch = rim.west + width + rim.east;
  const int idle_rows = rim.south + rim.north + max_batch_rows - 1;
  const int height =
      std::min(steps > 1 ? limits.rows_for_several - extra.south - extra.north : limits.rows_for_one_step,
               (room - columns) / pitch - idle_rows);
  if (height < std::max(1, 2 * (extra.south + extra.north))) return std::nullopt;
  return TileShape{{width, height}, rim, (height + idle_rows) * pitch + columns, planes};
}

}  // namespace stencilsim::detail
