#pragma once

#include <cmath>

#include "kernels/rules/phase_field_observers.hpp"
#include "kernels/transforms/mode_maps.hpp"

namespace stencilsim::rules {

/// The area of a level surface in the cube around each node, whose corners are eight cell centres. A cube
/// that lies across a wall is completed by the mirror image, and counts by its part inside. A cell stands for
/// the node at its lowest corner, and for those on the upper walls that it touches.
template <class Real>
struct SurfaceArea {
  using Total = double;

  InDomain<Real> c;
  double level;
  ModeAxes axes;
  double spacing[3];

  STENCILSIM_INLINE Total operator()(int x, int row) const {
    const int cell[3]{x, row % axes.cells[1], row / axes.cells[1]};
    int at_walls = 0;
    for (int a = 0; a < 3; ++a) at_walls |= axes.walled[a] && cell[a] + 1 == axes.cells[a] ? 1 << a : 0;
    double area = 0;
    STENCILSIM_FEW_REGISTERS
    for (int node = 0; node <= at_walls; ++node) {
      if ((node & ~at_walls) == 0)
        area += around(cell[0] + (node & 1), cell[1] + (node >> 1 & 1), cell[2] + (node >> 2));
    }
    return area;
  }

 private:
  /// Corners are numbered as in Chambers. An edge is 8·axis + its lower corner.
  using Corners = double[8];
  static constexpr int edge_count = 24;

  struct Place {
    double along[3];
  };

  [[nodiscard]] STENCILSIM_INLINE double around(int x, int y, int z) const {
    Corners heights{};
    Chambers chambers;
    for (int i = 0; i < 8; ++i) {
      int cell[3]{x - 1 + (i & 1), y - 1 + (i >> 1 & 1), z - 1 + (i >> 2)};
      bool is_in_grid = true;
      for (int a = 0; a < 3; ++a) {
        is_in_grid = is_in_grid && (!axes.walled[a] || (cell[a] >= 0 && cell[a] < axes.cells[a]));
        cell[a] = wrapped(cell[a], axes.cells[a]);
      }
      if (!is_in_grid) continue;
      const int row = cell[2] * axes.cells[1] + cell[1];
      heights[i] = c(cell[0], row) - level;
      if (!std::isnan(heights[i])) chambers.add(i, c.wall_flags(cell[0], row));
    }
    return chambers.sum([&](unsigned chamber) { return area_in(chamber, heights); });
  }

  [[nodiscard]] STENCILSIM_INLINE double area_in(unsigned chamber, const Corners& heights) const {
    Corners corners;
    int inside = 0;
    int above = 0;
    for (int i = 0; i < 8; ++i) {
      corners[i] = (chamber >> i & 1) != 0 ? heights[i] : not_a_number<double>;
      inside += std::isnan(corners[i]) ? 0 : 1;
      above += corners[i] > 0 ? 1 : 0;
    }
    if (above == 0 || above == inside) return 0;
    for (int known = inside; known < 8;) known += fill_from_neighbours(corners);
    return area_among(corners) * inside / 8;
  }

  /// Returns the number of corners that it has filled.
  STENCILSIM_INLINE static int fill_from_neighbours(Corners& corners) {
    Corners given;
    for (int i = 0; i < 8; ++i) given[i] = corners[i];
    int filled = 0;
    STENCILSIM_FEW_REGISTERS
    for (int i = 0; i < 8; ++i) {
      double sum = 0;
      int count = 0;
      for (int bit = 1; bit < 8 && std::isnan(given[i]); bit *= 2) {
        if (std::isnan(given[i ^ bit])) continue;
        sum += given[i ^ bit];
        ++count;
      }
      if (count == 0) continue;
      corners[i] = sum / count;
      ++filled;
    }
    return filled;
  }

  [[nodiscard]] STENCILSIM_INLINE Place crossing(const Corners& corners, int edge) const {
    const int axis = edge / 8;
    const double from = corners[edge % 8];
    const double share = from / (from - corners[edge % 8 | 1 << axis]);
    Place place{};
    for (int a = 0; a < 3; ++a) place.along[a] = spacing[a] * (a == axis ? share : edge >> a & 1);
    return place;
  }

  /// Marching squares on one face. Seen from outside the cube, each link has the higher values on the same
  /// side.
  STENCILSIM_INLINE static void link_face(const Corners& corners, int axis, int side,
                                          int (&next)[edge_count]) {
    const int first = (axis + 1 + side) % 3;
    const int second = (axis + 2 - side) % 3;
    const int base = side << axis;
    const int round[4]{base, base | 1 << first, base | 1 << first | 1 << second, base | 1 << second};
    const auto edge_after = [&](int i) {
      return 8 * (i % 2 == 0 ? first : second) + (round[i % 4] & round[(i + 1) % 4]);
    };
    const auto is_above = [&](int i) { return corners[round[i % 4]] > 0; };
    const bool joins_above =
        corners[round[0]] + corners[round[1]] + corners[round[2]] + corners[round[3]] > 0;
    STENCILSIM_FEW_REGISTERS
    for (int i = 0; i < 4; ++i) {
      if (is_above(i) || !is_above(i + 1)) continue;
      const int way = joins_above ? 3 : 1;
      int end = i + way;
      while (!is_above(end) || is_above(end + 1)) end += way;
      next[edge_after(i)] = edge_after(end);
    }
  }

  /// Each loop of links bounds a fan of triangles about its middle.
  [[nodiscard]] STENCILSIM_INLINE double area_among(const Corners& corners) const {
    int next[edge_count];
    for (int& edge : next) edge = -1;
    STENCILSIM_FEW_REGISTERS
    for (int face = 0; face < 6; ++face) link_face(corners, face / 2, face % 2, next);
    double area = 0;
    STENCILSIM_FEW_REGISTERS
    for (int start = 0; start < edge_count; ++start) {
      Place loop[12];
      Place sum{};
      int count = 0;
      for (int edge = start; next[edge] >= 0; ++count) {
        loop[count] = crossing(corners, edge);
        for (int a = 0; a < 3; ++a) sum.along[a] += loop[count].along[a];
        const int done = edge;
        edge = next[edge];
        next[done] = -1;
      }
      STENCILSIM_FEW_REGISTERS
      for (int i = 0; i < count; ++i) {
        const auto spoke = [&](int point, int a) {
          return loop[point % count].along[a % 3] - sum.along[a % 3] / count;
        };
        double squares = 0;
        for (int a = 0; a < 3; ++a) {
          const double normal = spoke(i, a) * spoke(i + 1, a + 1) - spoke(i, a + 1) * spoke(i + 1, a);
          squares += normal * normal;
        }
        area += std::sqrt(squares) / 2;
      }
    }
    return area;
  }
};

}  // namespace stencilsim::rules
