// Measures of the pattern that two phases make: the length of its interfaces, its map of phases and its
// spectrum.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/rules/phase_field_observers.hpp"
#include "kernels/transforms/mode_maps.hpp"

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
    double heights[4]{};
    Chambers chambers;
    for (int i = 0; i < 4; ++i) {
      const int column = periodic_x ? wrapped(x - 1 + i % 2, cells.width) : x - 1 + i % 2;
      const int row = periodic_y ? wrapped(y - 1 + i / 2, cells.height) : y - 1 + i / 2;
      if (column < 0 || column >= cells.width || row < 0 || row >= cells.height) continue;
      heights[i] = c(column, row) - level;
      if (!std::isnan(heights[i])) chambers.add(i, c.wall_flags(column, row));
    }
    return chambers.sum([&](unsigned chamber) { return length_in(chamber, heights); });
  }

 private:
  struct Crossing {
    double x;
    double y;
  };

  [[nodiscard]] STENCILSIM_INLINE double length_in(unsigned chamber, const double (&heights)[4]) const {
    const auto height = [&](int i) { return (chamber >> i & 1) != 0 ? heights[i] : not_a_number<double>; };
    const double found[4]{height(0), height(1), height(3), height(2)};
    double corners[4];
    int inside = 0;
    for (int i = 0; i < 4; ++i) {
      inside += std::isnan(found[i]) ? 0 : 1;
      corners[i] = std::isnan(found[i]) ? mean_of_known(found[(i + 1) % 4], found[(i + 3) % 4]) : found[i];
    }
    return inside < 2 ? 0 : length_among(corners) * inside / 4;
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

/// Writes c − mean as the input of a transform, and 0 outside the domain.
template <class Real>
struct PackDeviation {
  InDomain<Real> c;
  double mean;
  Samples<double> samples;
  int first_row = 0;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const double value = c(x, first_row + y);
    samples(x, y) = std::isnan(value) ? 0 : value - mean;
  }
};

/// Sums over a set of Fourier modes.
struct PowerSums {
  double count = 0;
  double power = 0;
  /// The sum of power·|k|, with |k| in ring widths.
  double power_times_k = 0;
  /// The sum of power/k², where k² is the eigenvalue of the discrete −∇².
  double power_over_k2 = 0;

  STENCILSIM_INLINE PowerSums& operator+=(const PowerSums& other) {
    count += other.count;
    power += other.power;
    power_times_k += other.power_times_k;
    power_over_k2 += other.power_over_k2;
    return *this;
  }
};

/// The non-negative wave numbers along one axis: of Fourier modes, or of cosines between walls.
struct WaveNumbers {
  int cells;
  bool walled;
  /// The lowest wave number above 0, in ring widths.
  double unit;
  /// The eigenvalue of −∇² for each wave number.
  const double* eigenvalues;

  [[nodiscard]] STENCILSIM_INLINE int count() const { return walled ? cells : cells / 2 + 1; }
  [[nodiscard]] STENCILSIM_INLINE bool has_mirror_image(int k) const {
    return !walled && k != 0 && 2 * k != cells;
  }
};

/// Sums the squared amplitudes of the modes whose |k| rounds to the ring's number. A ring is cut into lines
/// along x or y, whichever has more wave numbers, and these are dealt out to several parts.
struct RingSums {
  /// The field's transform. Between walls, Untangle must have been run on it.
  const double* spectrum;
  int pitch;
  /// The range of kx that `spectrum` holds, a pair of numbers for each. Modes outside it are skipped.
  int first_column;
  int end_column;
  WaveNumbers along_x;
  WaveNumbers along_y;
  /// A 2D grid has one cell along it.
  WaveNumbers along_z;
  int parts;
  PowerSums* out;

  STENCILSIM_INLINE void operator()(int part, int ring) const {
    const bool in_rows = along_x.count() >= along_y.count();
    const WaveNumbers& lines = in_rows ? along_y : along_x;
    const WaveNumbers& points = in_rows ? along_x : along_y;
    PowerSums sums;
    for (int line = part; line < lines.count() * along_z.count(); line += parts) {
      const int j = line % lines.count();
      const int z = line / lines.count();
      const double across = z == 0 ? j * lines.unit : std::hypot(j * lines.unit, z * along_z.unit);
      const auto first_beyond = [&](double radius) {
        const double along = radius > across ? std::sqrt(radius * radius - across * across) : 0;
        return static_cast<int>(std::fmin(std::ceil(along / points.unit), 1.0 * points.count()));
      };
      for (int i = first_beyond(ring - 0.5), end = first_beyond(ring + 0.5); i < end; ++i) {
        sums += in_rows ? with_mirror_images(i, j, z) : with_mirror_images(j, i, z);
      }
    }
    out[std::int64_t{ring} * parts + part] = sums;
  }

 private:
  [[nodiscard]] STENCILSIM_INLINE PowerSums with_mirror_images(int x, int y, int z) const {
    // Between walls, a column's pair of numbers holds the cosines k and cells − k.
    const int column = 2 * x > along_x.cells ? along_x.cells - x : x;
    if ((x == 0 && y == 0 && z == 0) || column < first_column || column >= end_column) return {};
    const bool is_paired = column != 0 && 2 * column != along_x.cells;
    const auto power_in = [&](std::int64_t row) {
      const double* pair = spectrum + row * pitch + 2 * (column - first_column);
      const double own = pair[column == x ? 0 : 1];
      return along_x.walled && is_paired ? own * own : pair[0] * pair[0] + pair[1] * pair[1];
    };
    const bool has_other_row = along_y.has_mirror_image(y);
    const auto power_in_plane = [&](std::int64_t plane) {
      const std::int64_t first = plane * along_y.cells;
      return power_in(first + y) + (has_other_row ? power_in(first + along_y.cells - y) : 0);
    };
    const bool has_other_plane = along_z.has_mirror_image(z);
    const double power =
        (is_paired ? 2 : 1) * (power_in_plane(z) + (has_other_plane ? power_in_plane(along_z.cells - z) : 0));
    const double kx = x * along_x.unit;
    const double ky = y * along_y.unit;
    const double kz = z * along_z.unit;
    return {(along_x.has_mirror_image(x) ? 2.0 : 1.0) * (has_other_row ? 2 : 1) * (has_other_plane ? 2 : 1),
            power, power * std::sqrt(kx * kx + ky * ky + kz * kz),
            power / (along_x.eigenvalues[x] + along_y.eigenvalues[y] + along_z.eigenvalues[z])};
  }
};

}  // namespace stencilsim::rules
