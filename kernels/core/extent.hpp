#pragma once

#include <algorithm>
#include <cstdint>

namespace stencilsim {

/// The longest side of a grid. A fault's place has to fit into 24 bits per axis.
inline constexpr int longest_side = (1 << 24) - 1;

struct Extent {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::int64_t cells() const { return std::int64_t{width} * height; }
};

/// Consecutive rows of a grid.
struct Rows {
  int first = 0;
  int count = 0;

  [[nodiscard]] constexpr int end() const { return first + count; }
  [[nodiscard]] constexpr bool contains(int row) const { return row >= first && row < end(); }
  /// One of several parts that differ by a row at most.
  [[nodiscard]] constexpr Rows part(int index, int parts) const {
    const auto start = [&](int i) { return static_cast<int>(std::int64_t{count} * i / parts); };
    return {first + start(index), start(index + 1) - start(index)};
  }
  /// The rows that both have.
  friend constexpr Rows operator&(Rows a, Rows b) {
    const int start = std::max(a.first, b.first);
    return {start, std::max(0, std::min(a.end(), b.end()) - start)};
  }
};

/// A number of cells on each side of something.
struct Margin {
  int west = 0;
  int east = 0;
  int south = 0;
  int north = 0;
  int below = 0;
  int above = 0;

  [[nodiscard]] constexpr int widest() const { return std::max({west, east, south, north, below, above}); }

  friend constexpr Margin operator+(Margin a, Margin b) {
    return {a.west + b.west,   a.east + b.east,   a.south + b.south,
            a.north + b.north, a.below + b.below, a.above + b.above};
  }
  /// The smallest one that holds both.
  friend constexpr Margin operator|(Margin a, Margin b) {
    return {std::max(a.west, b.west),   std::max(a.east, b.east),   std::max(a.south, b.south),
            std::max(a.north, b.north), std::max(a.below, b.below), std::max(a.above, b.above)};
  }
  friend constexpr Margin operator*(int n, Margin a) {
    return {n * a.west, n * a.east, n * a.south, n * a.north, n * a.below, n * a.above};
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
  [[nodiscard]] constexpr bool meets(Region other) const {
    return x < other.x + other.width && other.x < x + width && y < other.y + other.height &&
           other.y < y + height;
  }
  /// The smallest region that holds both.
  friend constexpr Region operator|(Region a, Region b) {
    const int west = std::min(a.x, b.x);
    const int south = std::min(a.y, b.y);
    return {west, south, std::max(a.x + a.width, b.x + b.width) - west,
            std::max(a.y + a.height, b.y + b.height) - south};
  }
};

/// Every stride-th point of a grid, from column x and row y on. A volume's planes lie one after another, so
/// that whatever goes through a grid row by row needs no third axis.
struct Window {
  int x = 0;
  int y = 0;
  int stride = 1;
  /// The rows are those of all its planes.
  Extent points;
  /// In a volume: the rows that the window has in each of its planes, and those of a plane of the grid.
  int plane_points = 1;
  int plane_rows = 1;

  [[nodiscard]] constexpr int column(int i) const { return x + i * stride; }
  [[nodiscard]] constexpr int row(int j) const {
    return y + (j / plane_points * plane_rows + j % plane_points) * stride;
  }

  /// The window's part in these rows, which are whole planes. It may have no points.
  [[nodiscard]] constexpr Window within(Rows rows) const {
    const std::int64_t step = std::int64_t{stride} * plane_rows;
    const auto points_before = [&](int end) {
      return static_cast<int>(
          std::clamp<std::int64_t>((end - y + step - 1) / step * plane_points, 0, points.height));
    };
    Window part = *this;
    part.points.height = points_before(rows.end()) - points_before(rows.first);
    if (part.points.height > 0) part.y = row(points_before(rows.first));
    return part;
  }
};

}  // namespace stencilsim
