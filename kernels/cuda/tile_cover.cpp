#include "kernels/cuda/tile_cover.hpp"

#include <array>
#include <cmath>

#include "kernels/cuda/band_cover.hpp"

namespace stencilsim::cuda {
namespace {

/// Tiles that share sectors of memory are slower, so they begin at one if their widths allow it.
int column_unit(const TileCosts& costs) {
  const int sector = sector_bytes / costs.rule().value_bytes;
  const Margin rim = costs.rim();
  return rim.west % tile_alignment == 0 && (rim.west + rim.east) % sector == 0 ? sector : tile_alignment;
}

/// Covers rectangles one after another. Each is given as the directions across its bands and along them.
struct Patchwork {
  const Ground& ground;
  const TileCosts& costs;
  int breadth;
  std::vector<Tile> tiles = {};
  double time = 0;

  [[nodiscard]] Bands bands(Direction across, Direction along) const {
    return {ground, costs, across, along, breadth};
  }

  void add(Direction across, Direction along) {
    if (across.first < across.end && along.first < along.end) time += bands(across, along).add_tiles(tiles);
  }

  void add_either_way(Direction one, Direction other) {
    Patchwork crosswise = *this;
    crosswise.add(other, one);
    add(one, other);
    if (crosswise.time >= time) return;
    tiles = std::move(crosswise.tiles);
    time = crosswise.time;
  }

  /// The small tiles of a dear object would otherwise cut the cheap cells beside it into thin bands.
  void add_around_dearest(Direction across, Direction along) {
    if (across.first == across.end || along.first == along.end) return;
    const Direction middle = bands(across, along).around_dearest();
    const Direction core = bands(along, middle).around_dearest();
    add_either_way(across.part(across.first, middle.first), along);
    add_either_way(across.part(middle.end, across.end), along);
    add_either_way(middle, along.part(along.first, core.first));
    add_either_way(middle, along.part(core.end, along.end));
    add_either_way(middle, core);
  }
};

}  // namespace

std::vector<Tile> cover_with_tiles(const Ground& ground, const TileCosts& costs, const CoverStyle& style) {
  const auto [width, height] = costs.grid().extent;
  const std::array<bool, 2> has_walls = costs.grid().has_walls;
  const Margin rim = costs.rim();
  Patchwork whole{ground, costs, style.breadth};
  for (const Rows range : ground.rows()) {
    const std::array directions{Direction{0, width, 0, width, rim.west, rim.east, has_walls[0],
                                          column_unit(costs), &ground.stretches(0)},
                                Direction{1, height, range.first, range.end(), rim.south, rim.north,
                                          has_walls[1], 1, &ground.stretches(1)}};
    const auto set_absorbers_apart = [&](Direction& walled, Direction other) {
      if (!walled.has_walls || walled.end - walled.first != walled.period) return;
      const Direction inner = whole.bands(walled, other).between_absorbers();
      if (inner.first >= inner.end) return;
      whole.add(walled.part(0, inner.first), other);
      whole.add(walled.part(inner.end, walled.end), other);
      walled = inner;
    };
    Direction across = directions[style.axis];
    Direction along = directions[1 - style.axis];
    set_absorbers_apart(along, across);
    if (style.sets_dearest_apart) {
      set_absorbers_apart(across, along);
      whole.add_around_dearest(across, along);
    } else {
      whole.add(across, along);
    }
  }
  return std::isfinite(whole.time) ? whole.tiles : std::vector<Tile>{};
}

}  // namespace stencilsim::cuda
