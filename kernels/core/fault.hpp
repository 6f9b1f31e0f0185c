#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace stencilsim {

/// A cell that was infinite or NaN at the end of a launch, after this many steps of an advance().
struct Fault {
  int step = 0;
  int x = 0;
  int y = 0;

  /// Faults packed for an atomic minimum, which keeps the earliest.
  using Key = unsigned long long;
  static constexpr Key none = ~Key{0};
  static constexpr int coordinate_bits = 24;
  static constexpr int last_step = (1 << (64 - 2 * coordinate_bits)) - 2;

  [[nodiscard]] STENCILSIM_INLINE Key key() const {
    return (static_cast<Key>(step) << coordinate_bits | static_cast<Key>(y)) << coordinate_bits |
           static_cast<Key>(x);
  }
  static constexpr Fault from(Key key) {
    constexpr Key mask = (Key{1} << coordinate_bits) - 1;
    return {static_cast<int>(key >> 2 * coordinate_bits), static_cast<int>(key & mask),
            static_cast<int>(key >> coordinate_bits & mask)};
  }
};

}  // namespace stencilsim
