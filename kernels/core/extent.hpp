#pragma once

#include <cstdint>

namespace stencilsim {

/// The longest side of a grid. A fault's place has to fit into 24 bits per axis.
inline constexpr int longest_side = (1 << 24) - 1;

struct Extent {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::int64_t cells() const { return std::int64_t{width} * height; }
};

/// A number of cells on each side of something.
struct Margin {
  int west = 0;
  int east = 0;
  int south = 0;
  int north = 0;

  friend constexpr Margin operator+(Margin a, Margin b) {
    return {a.west + b.west, a.east + b.east, a.south + b.south, a.north + b.north};
  }
  friend constexpr Margin operator*(int n, Margin a) {
    return {n * a.west, n * a.east, n * a.south, n * a.north};
  }
};

/// A rectangle of cells. Grids are periodic, so it may stick out of one, by any amount.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr Region grown(Margin by) const {
    return {x - by.west, y - by.south, width + by.west + by.east, height + by.south + by.north};
  }
  [[nodiscard]] constexpr bool contains(int column, int row) const {
    return column >= x && column < x + width && row >= y && row < y + height;
  }
};

/// Every stride-th point of a grid, from (x, y) on.
struct Window {
  int x = 0;
  int y = 0;
  int stride = 1;
  Extent points;
};

}  // namespace stencilsim
