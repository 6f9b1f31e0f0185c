// Measures of the pattern that two phases make: its outline, its phases and its spectrum.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/rules/cahn_hilliard_observers.hpp"

namespace stencilsim::rules {

/// The length of a contour in the square around each node, whose corners are four cell centres. A square that
/// lies across a wall is completed by the mirror image, and counts by its part inside.
template <class Real>
struct ContourLength {
  using Total = double;

  InDomain<Real> c;
  double level;
  Extent cells;
  bool periodic_x;
  bool periodic_y;
  double dx;
  double dy;

  [[nodiscard]] Extent nodes() const {
    return {cells.width + (periodic_x ? 0 : 1), cells.height + (periodic_y ? 0 : 1)};
  }

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double found[4]{height(x - 1, y - 1), height(x, y - 1), height(x, y), height(x - 1, y)};
    double corners[4];
    int inside = 0;
    for (int i = 0; i < 4; ++i) {
      inside += std::isnan(found[i]) ? 0 : 1;
      corners[i] = std::isnan(found[i]) ? mean_of_known(found[(i + 1) % 4], found[(i + 3) % 4]) : found[i];
    }
    const bool touch_at_a_point = inside == 2 && std::isnan(found[0]) == std::isnan(found[2]);
    return inside < 2 || touch_at_a_point ? 0 : length_among(corners) * inside / 4;
  }

 private:
  struct Crossing {
    double x;
    double y;
  };

  [[nodiscard]] STENCILSIM_INLINE double height(int x, int y) const {
    if (periodic_x) x = wrapped(x, cells.width);
    if (periodic_y) y = wrapped(y, cells.height);
    return x < 0 || x >= cells.width || y < 0 || y >= cells.height ? not_a_number<double> : c(x, y) - level;
  }

  STENCILSIM_INLINE static double mean_of_known(double a, double b) {
    if (std::isnan(a)) return b;
    return std::isnan(b) ? a : (a + b) / 2;
  }

  /// Marching squares, with the corners anticlockwise from the south-west.
  [[nodiscard]] STENCILSIM_INLINE double length_among(const double (&corners)[4]) const {
    Crossing crossings[4]{};
    int count = 0;
    for (int side = 0; side < 4; ++side) {
      const double from = corners[side];
      const double to = corners[(side + 1) % 4];
      if ((from > 0) == (to > 0)) continue;
      const double t = from / (from - to);
      const Crossing on_side[4]{{t, 0}, {1, t}, {1 - t, 1}, {0, 1 - t}};
      crossings[count++] = on_side[side];
    }
    const auto between = [&](int a, int b) {
      return std::hypot(dx * (crossings[a].x - crossings[b].x), dy * (crossings[a].y - crossings[b].y));
    };
    if (count < 4) return count == 0 ? 0 : between(0, 1);
    const bool joins_first_corner =
        (corners[0] + corners[1] + corners[2] + corners[3] > 0) == (corners[0] > 0);
    return joins_first_corner ? between(0, 1) + between(2, 3) : between(3, 0) + between(1, 2);
  }
};

enum class Phase : std::uint8_t { none, low, high };

template <class Real>
struct MarkPhases {
  InDomain<Real> c;
  double level;
  int width;
  int first_row;
  Phase* out;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const double value = c(x, first_row + y);
    out[std::int64_t{y} * width + x] = value > level    ? Phase::high
                                       : value <= level ? Phase::low
                                                        : Phase::none;
  }
};

/// c − mean as the input of a transform; 0 outside the domain.
template <class Real>
struct PackDeviation {
  InDomain<Real> c;
  double mean;
  int pitch;
  double* out;
  int first_row = 0;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const double value = c(x, first_row + y);
    out[std::int64_t{y} * pitch + x] = std::isnan(value) ? 0 : value - mean;
  }
};

/// Of a set of wave vectors, with |k| in widths of a ring.
struct PowerSums {
  double count = 0;
  double power = 0;
  double power_times_k = 0;

  STENCILSIM_INLINE PowerSums& operator+=(const PowerSums& other) {
    count += other.count;
    power += other.power;
    power_times_k += other.power_times_k;
    return *this;
  }
};

/// Sums |FFT|² over the wave vectors whose |k| rounds to the ring's number. A ring is cut into lines along
/// the axis with more cells, and these are dealt out to several parts.
struct RingSums {
  const double* spectrum;
  int pitch;
  /// The kx that the spectrum holds. Others count for nothing.
  int first_column;
  int end_column;
  Extent cells;
  /// The lowest wave number along each axis.
  double unit_x;
  double unit_y;
  int parts;
  PowerSums* out;

  STENCILSIM_INLINE void operator()(int part, int ring) const {
    const bool in_rows = cells.width >= cells.height;
    const int last_line = (in_rows ? cells.height : cells.width) / 2;
    const int line_end = (in_rows ? cells.width : cells.height) / 2 + 1;
    PowerSums sums;
    for (int line = part; line <= last_line; line += parts) {
      const double across = line * (in_rows ? unit_y : unit_x);
      const auto first_beyond = [&](double radius) {
        const double along = radius > across ? std::sqrt(radius * radius - across * across) : 0;
        return static_cast<int>(std::fmin(std::ceil(along / (in_rows ? unit_x : unit_y)), 1.0 * line_end));
      };
      for (int i = first_beyond(ring - 0.5), end = first_beyond(ring + 0.5); i < end; ++i) {
        sums += in_rows ? with_mirror_images(i, line) : with_mirror_images(line, i);
      }
    }
    out[std::int64_t{ring} * parts + part] = sums;
  }

 private:
  [[nodiscard]] STENCILSIM_INLINE PowerSums with_mirror_images(int x, int y) const {
    if ((x == 0 && y == 0) || x < first_column || x >= end_column) return {};
    const auto power_in = [&](std::int64_t row) {
      const double* value = spectrum + row * pitch + 2 * (x - first_column);
      return value[0] * value[0] + value[1] * value[1];
    };
    const double images = x == 0 || 2 * x == cells.width ? 1 : 2;
    const bool is_own_image = y == 0 || 2 * y == cells.height;
    const double power = images * (power_in(y) + (is_own_image ? 0 : power_in(cells.height - y)));
    return {images * (is_own_image ? 1 : 2), power,
            power * std::sqrt(x * unit_x * x * unit_x + y * unit_y * y * unit_y)};
  }
};

}  // namespace stencilsim::rules
