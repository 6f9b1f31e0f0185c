// How much of a tile a core's caches hold.
#pragma once

namespace stencilsim::cpu {

/// A few rows this long fit into the first-level cache, with the fields of a plain rule.
inline constexpr int narrow_row_bytes = 2048;

struct CacheRoom {
  double second_level_bytes;
  /// The most for a tile's row without its rim, and for all the rows in flight.
  int row_bytes;
  double ring_bytes;
};

/// For each of so many threads, which share the third level.
CacheRoom cache_room(int threads);

}  // namespace stencilsim::cpu
