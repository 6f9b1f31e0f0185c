// The true length of a domain's edge, and the cells that stand for it.
#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/phase_field/domain/walls.hpp"

namespace stencilsim::phase_field {

/// Where the edge crosses a cell in one piece, that piece is measured as a chord. Elsewhere, as along an
/// image's pixels, it follows the faces.
void Walls::measure_edge(const std::vector<std::vector<CutCell>>& crossed) {
  edge_.resize(mesh_.y().cells);
  parallel_for(threads_, mesh_.y().cells, [&](int y) {
    for (int x = 0; x < mesh_.x().cells; ++x) {
      const std::array lengths = facing({x, y});
      if (std::ranges::max(lengths) > 0 || cut_at({x, y}) != nullptr) edge_[y].push_back({x, lengths});
    }
  });
  const auto has_chord = [&](std::optional<Cell> cell) {
    const CutCell* const cut = cell ? find_in_row(crossed[(*cell)[1]], (*cell)[0]) : nullptr;
    return cut != nullptr && cut->is_open_in_one_piece;
  };
  parallel_for(threads_, mesh_.y().cells, [&](int y) {
    for (EdgeCell& own : edge_[y]) {
      for (const Cell cell{own.x, y}; const int face : all_faces) {
        if (own.facing[face] > 0 && !has_chord(cell) && !has_chord(beyond(cell, face)))
          own.length += own.facing[face] * alignment(cell, face) * mesh_.axes[1 - axis_of(face)].spacing;
      }
    }
  });
  for (int y = 0; y < mesh_.y().cells; ++y) {
    for (const CutCell& cut : crossed[y]) {
      if (cut.is_open_in_one_piece) add_chord({cut.x, y}, cut.open);
    }
  }
}

/// A cell without material hands its chord to the neighbour that lies most directly inward.
void Walls::add_chord(Cell cell, const OpenShares& open) {
  const auto [west, east, south, north] = open.faces;
  const Point inward{(east - west) * mesh_.y().spacing, (north - south) * mesh_.x().spacing};
  std::optional<Cell> taker;
  double best = 0;
  for (const auto [i, j] :
       {Cell{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
    std::optional<Cell> near = i == 0 ? cell : beyond(cell, i < 0 ? low_face(0) : high_face(0));
    if (near && j != 0) near = beyond(*near, j < 0 ? low_face(1) : high_face(1));
    const double merit = near == cell ? HUGE_VAL : (i * inward[0] + j * inward[1]) / (i * i + j * j);
    if (!near || !(merit > best) || capacity((*near)[0], (*near)[1]) == 0) continue;
    taker = near;
    best = merit;
  }
  if (!taker) return;
  std::vector<EdgeCell>& row = edge_[(*taker)[1]];
  auto entry = std::ranges::lower_bound(row, (*taker)[0], {}, &EdgeCell::x);
  if (entry == row.end() || entry->x != (*taker)[0]) entry = row.insert(entry, {(*taker)[0], {}});
  entry->length += std::hypot(inward[0], inward[1]);
}

/// The length of edge that each face looks out on. Along an axis, the open width rises from one face's and
/// falls to the other's, and the edge makes up the difference.
std::array<double, 4> Walls::facing(Cell cell) const {
  const OpenShares own = own_shares(cell);
  std::array shares = apertures(cell[0], cell[1]);
  std::array<double, 4> lengths{};
  for (const int face : all_faces) {
    const double widest = std::max({own.faces[face], own.faces[opposite(face)], own.area});
    lengths[face] = widest - (beyond(cell, face) ? shares[face] : own.faces[face]);
  }
  return lengths;
}

/// The cosine between a face's normal and the wall's, which is the mean normal of the nearby edge, leaving
/// out any opposite wall. With this weight, a staircase counts for the length of the smooth wall that it
/// follows.
double Walls::alignment(Cell cell, int face) const {
  constexpr int reach = 7;
  constexpr double blur = 2;
  Point normal{};
  const auto add = [&](const EdgeCell& near, Point apart) {
    apart[axis_of(face)] -= outward(face) / 2.0;
    for (const int other : all_faces) {
      if (other == opposite(face) || near.facing[other] == 0) continue;
      Point to_face = apart;
      to_face[axis_of(other)] += outward(other) / 2.0;
      const double weight =
          std::exp(-(to_face[0] * to_face[0] + to_face[1] * to_face[1]) / (2 * blur * blur));
      normal[axis_of(other)] +=
          outward(other) * weight * near.facing[other] / mesh_.axes[axis_of(other)].spacing;
    }
  };
  for (int j = -reach; j <= reach; ++j) {
    const int y = wrapped(cell[1] + j, mesh_.y().cells);
    if (!mesh_.y().periodic && y != cell[1] + j) continue;
    const int images = mesh_.x().periodic ? ceil_div(reach, mesh_.x().cells) : 0;
    for (int image = -images; image <= images; ++image) {
      const int x = cell[0] + image * mesh_.x().cells;
      for (auto near = std::ranges::lower_bound(edge_[y], x - reach, {}, &EdgeCell::x);
           near != edge_[y].end() && near->x <= x + reach; ++near)
        add(*near, {1.0 * (near->x - x), 1.0 * j});
    }
  }
  return std::abs(normal[axis_of(face)]) / std::hypot(normal[0], normal[1]);
}

double Walls::exposure(Cell cell, int wall) const {
  const EdgeCell* const own =
      wall == edge_wall && !edge_.empty() ? find_in_row(edge_[cell[1]], cell[0]) : nullptr;
  double length = own != nullptr ? own->length : 0;
  if (wall != edge_wall && !beyond(cell, wall))
    length = own_shares(cell).faces[wall] * mesh_.axes[1 - axis_of(wall)].spacing;
  return length > 0 ? length / (capacity(cell[0], cell[1]) * mesh_.cell_area()) : 0;
}

/// The mean of the faces that look out on the edge. In a cut cell the edge lies nearer, or behind the centre.
double Walls::edge_position(Cell cell, int axis) const {
  const std::array lengths = facing(cell);
  const double total = lengths[0] + lengths[1] + lengths[2] + lengths[3];
  const double leaning = total > 0 ? (lengths[high_face(axis)] - lengths[low_face(axis)]) / total : 0;
  return mesh_.axes[axis].position(cell[axis] + 0.5 + leaning * (own_shares(cell).area - 0.5));
}

bool Walls::has_wetted_staircase() const {
  std::int64_t cells = 0;
  std::int64_t steps = 0;
  for (int y = 0; y < std::ssize(edge_); ++y) {
    for (const EdgeCell& cell : edge_[y]) {
      ++cells;
      const auto [west, east, south, north] = cell.facing;
      const int across = west > east ? 0 : 1;
      const int along = south > north ? 2 : 3;
      if (cut_at({cell.x, y}) != nullptr || cell.facing[across] == 0 || cell.facing[along] == 0) continue;
      // Unlike a true corner, a step has the domain diagonally beside it.
      for (const auto& [out, back] : {std::pair{across, opposite(along)}, {along, opposite(across)}}) {
        std::optional<Cell> near = beyond({cell.x, y}, back);
        if (near) near = beyond(*near, out);
        if (near && contains((*near)[0], (*near)[1])) ++steps;
      }
    }
  }
  return 20 * steps > cells;
}

}  // namespace stencilsim::phase_field
