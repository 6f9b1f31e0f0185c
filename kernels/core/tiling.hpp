#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stencilsim {

/// How an engine cuts its work. None of it changes a result. What is 0 or `any` is left to the engine, which
/// follows the rest as far as its tiles allow.
struct Tiling {
  enum class Rounds : std::uint8_t {
    any,
    apart,    ///< a launch for each
    chained,  ///< many in one launch, in which a tile waits only for its neighbours
  };
  /// Whether tiles come through shared memory, which is filled while the tile before is stepped.
  enum class Staging : std::uint8_t { any, off, on };

  /// The steps of a round, for which a tile stays in registers or in the cache.
  int depth = 0;
  // The rest is for a GPU.
  int warps = 0;
  Rounds rounds = Rounds::any;
  Staging staging = Staging::any;

  bool operator==(const Tiling&) const = default;
};

/// A tiling that was measured to be fastest, on some hardware.
struct TunedTiling {
  std::string hardware;
  std::string rule;
  int value_bytes;
  std::int64_t cells;
  Tiling tiling;

  /// An entry serves grids from half its cells to twice as many.
  [[nodiscard]] bool serves(std::string_view on, std::string_view for_rule, int bytes,
                            std::int64_t grid_cells) const {
    return on == hardware && for_rule == rule && bytes == value_bytes && grid_cells > cells / 2 &&
           grid_cells / 2 <= cells;
  }
};

}  // namespace stencilsim
