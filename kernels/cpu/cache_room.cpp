#include "kernels/cpu/cache_room.hpp"

#include <unistd.h>

#include <algorithm>

namespace stencilsim::cpu {

CacheRoom cache_room([[maybe_unused]] int threads) {
  CacheRoom room{.second_level_bytes = 1 << 20, .row_bytes = narrow_row_bytes, .ring_bytes = 3 << 20};
#ifdef _SC_LEVEL2_CACHE_SIZE
  const auto second_level = static_cast<double>(sysconf(_SC_LEVEL2_CACHE_SIZE));
  if (second_level <= 0) return room;
  // Even narrow rows overflow a small second level. Long rows then pay, with their smaller share of rim.
  if (second_level < room.second_level_bytes) {
    // A plain rule has about so many rows of single fields in flight.
    constexpr double field_rows = 512;
    const double spare = static_cast<double>(sysconf(_SC_LEVEL3_CACHE_SIZE)) / 2 / threads;
    room.ring_bytes = std::max(room.ring_bytes, spare);
    room.row_bytes = static_cast<int>(std::max<double>(spare / field_rows, narrow_row_bytes));
  }
  room.second_level_bytes = second_level;
#endif
  return room;
}

}  // namespace stencilsim::cpu
