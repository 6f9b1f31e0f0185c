#pragma once

#include "kernels/core/philox.hpp"

namespace stencilsim::generated {

/// A cell's two random numbers for each step and stream. Each is the sum of four uniform ones, which is
/// normal enough for a method of weak first order, and has the same bits on every device.
struct CellNoise {
  static constexpr int largest_part = 0xFFFF;
  static constexpr double variance = 4.0 * largest_part * (largest_part + 2) / 12;

  std::uint64_t seed;
  /// The number of the advance's first step in the whole run.
  std::uint64_t first_step;
  /// AxisTables of the wrapped coordinates.
  const std::uint32_t* column;
  const std::uint32_t* row;
  /// The rows of the whole grid.
  int rows;

  struct Draw {
    int numbers[2];
  };

  /// Number 0 of each stream belongs to the initial field.
  [[nodiscard]] STENCILSIM_INLINE Draw draw(int x, int y, int step, int stream) const {
    const RandomWords random =
        philox(stream_key(seed, stream), std::uint64_t{row[y]} << 32 | column[x], first_step + step + 1);
    const auto halves = [](std::uint32_t word) {
      return static_cast<int>((word >> 16) + (word & largest_part)) - largest_part;
    };
    return {
        {halves(random.word[0]) + halves(random.word[1]), halves(random.word[2]) + halves(random.word[3])}};
  }
};

}  // namespace stencilsim::generated
