#include "solver/cahn_hilliard/walls.hpp"

#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/rules/cahn_hilliard.hpp"

namespace stencilsim::cahn_hilliard {

const std::array<Walls::Face, 4> Walls::faces{{{rules::closed_west, 0, 0},
                                               {rules::closed_east, 0, 1},
                                               {rules::closed_south, 1, 0},
                                               {rules::closed_north, 1, 1}}};

Walls::Place Walls::place_of(Cell cell) const {
  for (int a = 0; a < 2; ++a) {
    const int within = wrapped(cell[a], mesh_.axes[a].cells);
    if (within != cell[a] && !mesh_.axes[a].periodic) return Place::off_grid;
    cell[a] = within;
  }
  return contains(cell[0], cell[1]) ? Place::inside : Place::outside;
}

unsigned Walls::flags(int x, int y) const {
  unsigned found = contains(x, y) ? 0U : rules::outside_domain;
  for (const Face& face : faces) {
    if (!contains(x, y) || place_of(face.beyond({x, y})) != Place::inside) found |= face.flag;
  }
  return found;
}

double Walls::exposure(int x, int y) const {
  if (!contains(x, y)) return 0;
  double sum = 0;
  for (const Face& face : faces) {
    const Place beyond = place_of(face.beyond({x, y}));
    const double spacing = mesh_.axes[face.axis].spacing;
    if (beyond == Place::off_grid) sum += wetting_.sides[face.axis][face.side] / spacing;
    if (beyond == Place::outside && wetting_.edge != 0)
      sum += wetting_.edge * alignment({x, y}, face) / spacing;
  }
  return sum;
}

/// A staircase is longer than the outline that it follows, so a face counts by the cosine between its normal
/// and the outline's. That is the mean normal of the faces nearby, without those of an opposite wall.
double Walls::alignment(Cell cell, const Face& face) const {
  constexpr int reach = 7;
  constexpr double blur = 2;
  Point normal{};
  for (int j = -reach; j <= reach; ++j) {
    for (int i = -reach; i <= reach; ++i) {
      const Cell near{cell[0] + i, cell[1] + j};
      if (place_of(near) != Place::inside) continue;
      for (const Face& other : faces) {
        if ((other.axis == face.axis && other.side != face.side) ||
            place_of(other.beyond(near)) != Place::outside)
          continue;
        Point apart{1.0 * i, 1.0 * j};
        apart[other.axis] += other.side - 0.5;
        apart[face.axis] -= face.side - 0.5;
        const double weight = std::exp(-(apart[0] * apart[0] + apart[1] * apart[1]) / (2 * blur * blur));
        normal[other.axis] += (2 * other.side - 1) * weight / mesh_.axes[other.axis].spacing;
      }
    }
  }
  return std::abs(normal[face.axis]) / std::hypot(normal[0], normal[1]);
}

FeatureMap Walls::features(const Slab& slab) const {
  constexpr Features walled = rules::CahnHilliardLayout::walled;
  const Extent extent{mesh_.x().cells, slab.stored().count};
  FeatureMap features(extent);
  // It lies across the seam, and so marks both sides.
  if (!mesh_.x().periodic) features.mark({-1, 0, 2, extent.height}, walled);
  for (int y = 0; !mesh_.y().periodic && y < extent.height; ++y) {
    if (slab.grid_row(y) == 0 || slab.grid_row(y) == slab.period - 1)
      features.mark({0, y, extent.width, 1}, walled);
  }
  if (!mask_) return features;
  parallel_for(threads_, features.blocks().height, [&](int row) {
    for (int y = row * block_side; y < std::min(extent.height, (row + 1) * block_side); ++y) {
      for (int x = 0; x < extent.width; ++x) {
        if (features.of_block(x / block_side, row) == 0 && flags(x, slab.grid_row(y)) != 0)
          features.mark({x, y, 1, 1}, walled);
      }
    }
  });
  return features;
}

}  // namespace stencilsim::cahn_hilliard
