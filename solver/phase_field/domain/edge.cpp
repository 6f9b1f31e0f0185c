// The true length of a domain's edge, or its area in 3D, and the cells that stand for it.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/parallel.hpp"
#include "solver/phase_field/domain/walls.hpp"

namespace stencilsim::phase_field {

/// Where the edge crosses a cell in one piece, that piece is measured as a chord. Elsewhere, as along an
/// image's pixels, it follows the faces.
void Walls::measure_edge(const std::vector<std::vector<CutCell>>& crossed) {
  edge_.resize(mesh_.extent().height);
  parallel_for(threads_, mesh_.extent().height, [&](int y) {
    for (int x = 0; x < mesh_.x().cells; ++x) {
      const std::array lengths = facing({x, y});
      if (std::ranges::max(lengths) > 0 || cut_at({x, y}) != nullptr) edge_[y].push_back({x, lengths});
    }
  });
  const auto has_chord = [&](std::optional<Cell> cell) {
    const CutCell* const cut = cell ? find_in_row(crossed[(*cell)[1]], (*cell)[0]) : nullptr;
    return cut != nullptr && cut->is_open_in_one_piece;
  };
  parallel_for(threads_, mesh_.extent().height, [&](int y) {
    for (EdgeCell& own : edge_[y]) {
      for (const Cell cell{own.x, y}; const int face : all_faces) {
        if (own.facing[face] > 0 && !has_chord(cell) && !has_chord(beyond(cell, face)))
          own.length += own.facing[face] * alignment(cell, face) * mesh_.face_area(axis_of(face));
      }
    }
  });
  for (int y = 0; y < mesh_.extent().height; ++y) {
    for (const CutCell& cut : crossed[y]) {
      if (cut.is_open_in_one_piece) add_chord({cut.x, y}, cut.open);
    }
  }
}

/// A cell without material hands its chord to the neighbour that lies most directly inward.
void Walls::add_chord(Cell cell, const OpenShares& open) {
  Point3 inward{};
  for (int a = 0; a < 3; ++a)
    inward[a] = (open.faces[high_face(a)] - open.faces[low_face(a)]) * mesh_.face_area(a);
  std::optional<Cell> taker;
  double best = 0;
  for (const int k : {0, -1, 1}) {
    for (const auto [i, j] :
         {Cell{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
      std::optional<Cell> near = k == 0 || mesh_.z ? moved(cell, 0, i) : std::nullopt;
      if (near) near = moved(*near, 1, j);
      if (near) near = moved(*near, 2, k);
      const double merit =
          near == cell ? HUGE_VAL : (i * inward[0] + j * inward[1] + k * inward[2]) / (i * i + j * j + k * k);
      if (!near || !(merit > best) || capacity((*near)[0], (*near)[1]) == 0) continue;
      taker = near;
      best = merit;
    }
  }
  if (!taker) return;
  std::vector<EdgeCell>& row = edge_[(*taker)[1]];
  auto entry = std::ranges::lower_bound(row, (*taker)[0], {}, &EdgeCell::x);
  if (entry == row.end() || entry->x != (*taker)[0]) entry = row.insert(entry, {(*taker)[0], {}});
  entry->length += std::hypot(std::hypot(inward[0], inward[1]), inward[2]);
}

/// The length of edge that each face looks out on. Along an axis, the open width rises from one face's and
/// falls to the other's, and the edge makes up the difference.
PerFace Walls::facing(Cell cell) const {
  const OpenShares own = own_shares(cell);
  std::array shares = apertures(cell[0], cell[1]);
  PerFace lengths{};
  for (const int face : faces()) {
    const double widest = std::max({own.faces[face], own.faces[opposite(face)], own.area});
    lengths[face] = widest - (beyond(cell, face) ? shares[face] : own.faces[face]);
  }
  return lengths;
}

/// The cosine between a face's normal and the wall's, which is the mean normal of the nearby edge, leaving
/// out any opposite wall. With this weight, a staircase counts for the length of the smooth wall that it
/// follows.
double Walls::alignment(Cell cell, int face) const {
  // A volume has far more faces near each one.
  const int reach = mesh_.z ? 5 : 7;
  const double blur = mesh_.z ? 1.5 : 2;
  Point3 normal{};
  const auto add = [&](const EdgeCell& near, Point3 apart) {
    apart[axis_of(face)] -= outward(face) / 2.0;
    for (const int other : faces()) {
      if (other == opposite(face) || near.facing[other] == 0) continue;
      Point3 to_face = apart;
      to_face[axis_of(other)] += outward(other) / 2.0;
      const double weight = std::exp(
          -(to_face[0] * to_face[0] + to_face[1] * to_face[1] + to_face[2] * to_face[2]) / (2 * blur * blur));
      normal[axis_of(other)] +=
          outward(other) * weight * near.facing[other] / mesh_.axis(axis_of(other)).spacing;
    }
  };
  const auto add_row = [&](const std::vector<EdgeCell>& row, int j, int k) {
    const int images = mesh_.x().periodic ? ceil_div(reach, mesh_.x().cells) : 0;
    for (int image = -images; image <= images; ++image) {
      const int x = cell[0] + image * mesh_.x().cells;
      for (auto near = std::ranges::lower_bound(row, x - reach, {}, &EdgeCell::x);
           near != row.end() && near->x <= x + reach; ++near)
        add(*near, {1.0 * (near->x - x), 1.0 * j, 1.0 * k});
    }
  };
  const int planes = mesh_.z ? reach : 0;
  for (int k = -planes; k <= planes; ++k) {
    const std::optional<Cell> in_plane = moved(cell, 2, k);
    for (int j = -reach; in_plane && j <= reach; ++j) {
      if (const std::optional<Cell> near = moved(*in_plane, 1, j)) add_row(edge_[(*near)[1]], j, k);
    }
  }
  return std::abs(normal[axis_of(face)]) / std::hypot(std::hypot(normal[0], normal[1]), normal[2]);
}

double Walls::exposure(Cell cell, int wall) const {
  const EdgeCell* const own =
      wall == edge_wall && !edge_.empty() ? find_in_row(edge_[cell[1]], cell[0]) : nullptr;
  double length = own != nullptr ? own->length : 0;
  if (wall != edge_wall && !beyond(cell, wall))
    length = own_shares(cell).faces[wall] * mesh_.face_area(axis_of(wall));
  return length > 0 ? length / (capacity(cell[0], cell[1]) * mesh_.cell_volume()) : 0;
}

/// The mean of the faces that look out on the edge. In a cut cell the edge lies nearer, or behind the centre.
double Walls::edge_position(Cell cell, int axis) const {
  const std::array lengths = facing(cell);
  const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  const double leaning = total > 0 ? (lengths[high_face(axis)] - lengths[low_face(axis)]) / total : 0;
  return mesh_.axis(axis).position(index(cell, axis) + 0.5 + leaning * (own_shares(cell).area - 0.5));
}

bool Walls::has_wetted_staircase() const {
  std::int64_t cells = 0;
  std::int64_t steps = 0;
  for (int y = 0; y < std::ssize(edge_); ++y) {
    for (const EdgeCell& cell : edge_[y]) {
      ++cells;
      if (cut_at({cell.x, y}) != nullptr) continue;
      const auto widest = [&](int axis) {
        return cell.facing[low_face(axis)] > cell.facing[high_face(axis)] ? low_face(axis) : high_face(axis);
      };
      // Unlike a true corner, a step has the domain diagonally beside it.
      for (const auto [a, b] : {Cell{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}}) {
        if (cell.facing[widest(a)] == 0 || cell.facing[widest(b)] == 0) continue;
        std::optional<Cell> near = beyond({cell.x, y}, opposite(widest(b)));
        if (near) near = beyond(*near, widest(a));
        if (near && contains((*near)[0], (*near)[1])) ++steps;
      }
    }
  }
  return 20 * steps > cells;
}

}  // namespace stencilsim::phase_field
