// Covers a rectangle with bands of tiles, each tile of the quickest variant that serves its cells.
#pragma once

#include <vector>

#include "kernels/cuda/ground.hpp"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

/// A variant that is worth trying.
struct Choice {
  int variant;
  Needs offers;
  Extent largest;
  Margin gain_at_walls;
  /// The time per owned cell of its largest tile.
  double cell_time;

  [[nodiscard]] bool serves(Needs needed) const { return (needed & ~offers) == 0; }
};

/// One of the two axes, as the cover sees it.
struct Direction {
  int axis;
  int period;
  /// What is to be covered.
  int first;
  int end;
  int rim_before;
  int rim_after;
  bool has_walls;
  /// Tiles begin at multiples of this, if they can.
  int unit;
  const Ground::Stretches* stretches;

  [[nodiscard]] Direction part(int from, int to) const {
    return {axis, period, from, to, rim_before, rim_after, has_walls, unit, stretches};
  }

  /// The bounds of the cells whose features count, for a tile that starts or ends here.
  [[nodiscard]] int start_of_rim(int at) const {
    return has_walls ? std::max(0, at - rim_before) : at - rim_before;
  }
  [[nodiscard]] int end_of_rim(int at) const {
    return has_walls ? std::min(period, at + rim_after) : at + rim_after;
  }
  [[nodiscard]] int rounded_down(int length) const { return length / unit * unit; }

  /// The most that a choice's tile owns away from walls, and what it gains by starting or ending here.
  [[nodiscard]] int largest(const Choice& choice) const {
    return axis == 0 ? choice.largest.width : choice.largest.height;
  }
  [[nodiscard]] int gain_from(const Choice& choice, int at) const {
    return at != 0 ? 0 : rounded_down(axis == 0 ? choice.gain_at_walls.west : choice.gain_at_walls.south);
  }
  [[nodiscard]] int gain_until(const Choice& choice, int at) const {
    return at != period ? 0 : axis == 0 ? choice.gain_at_walls.east : choice.gain_at_walls.north;
  }
  /// The most that it can own from here on.
  [[nodiscard]] int most_from(const Choice& choice, int at) const {
    const int most = largest(choice) + gain_from(choice, at);
    return end - at <= most + gain_until(choice, end) ? end - at : most;
  }

  [[nodiscard]] int stretch_at(int at) const { return stretches->at(wrapped(at, period)); }
  /// Where the stretch after that of `at` begins, not wrapped.
  [[nodiscard]] int next_stretch(int at) const {
    return at + stretches->starts[stretch_at(at) + 1] - wrapped(at, period);
  }
};

/// A rectangle that is to be covered.
struct Bands {
  const Ground& ground;
  const TileCosts& costs;
  /// From one band to the next, and within a band.
  Direction across;
  Direction along;
  /// As in quickest_way().
  int breadth;

  /// Returns their time, which is infinite if it cannot.
  double add_tiles(std::vector<Tile>& tiles) const;
  /// The lines across the bands that hold the dearest cells, with their rim.
  [[nodiscard]] Direction around_dearest() const;
  /// What is left across the bands, when whole tiles have covered the absorber at either wall.
  [[nodiscard]] Direction between_absorbers() const;
};

}  // namespace stencilsim::cuda
