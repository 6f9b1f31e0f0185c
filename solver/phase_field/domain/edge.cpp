// The true length of a domain's edge, or its area in 3D, and the cells that stand for it.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/parallel.hpp"
#include "solver/phase_field/domain/walls.hpp"

namespace stencilsim::phase_field {
namespace {

/// In sizes of a face. Slices of a smooth edge add up to less than this beyond its chord.
constexpr double least_corner = 0.1;

bool has_chord(const CutCell* cut) { return cut != nullptr && cut->is_open_in_one_piece; }

}  // namespace

/// Where the edge crosses a cell in one piece, that piece is measured. Along an image's pixels and a wall
/// with both sides in one cell, it follows the faces.
void Walls::measure_edge(const CutRows& crossed) {
  const bool has_pixels =
      std::ranges::any_of(keys_.items(), [](const Value& one) { return one["shape"].text() == "image"; });
  const CellRows thin = find_thin_walls(crossed);
  const bool has_thin_walls = !std::ranges::all_of(thin, &std::vector<int>::empty);
  const auto is_thin = [&](Cell cell) { return has_thin_walls && is_near(thin, cell); };
  edge_.resize(mesh_.extent().height);
  parallel_for(threads_, mesh_.extent().height, [&](int y) {
    for (int x = 0; x < mesh_.x().cells; ++x) {
      const EdgeCell own{x, facing({x, y}), has_thin_walls ? steps({x, y}) : PerFace{}};
      if (std::ranges::max(own.facing) + std::ranges::max(own.steps) > 0 || cut_at({x, y}) != nullptr)
        edge_[y].push_back(own);
    }
  });
  parallel_for(threads_, mesh_.extent().height, [&](int y) {
    for (EdgeCell& own : edge_[y])
      own.length = length_on_faces(own, y, crossed, is_thin({own.x, y}), has_pixels);
  });
  for (int y = 0; y < mesh_.extent().height; ++y) {
    for (const CutCell& cut : crossed[y]) {
      if (cut.is_open_in_one_piece && !is_thin({cut.x, y})) add_within({cut.x, y}, crossed, has_pixels);
    }
  }
}

double Walls::length_on_faces(const EdgeCell& own, int y, const CutRows& crossed, bool is_thin,
                              bool has_pixels) const {
  const Cell cell{own.x, y};
  const CutCell* const cut = find_in_row(crossed[y], own.x);
  double length = 0;
  for (const int face : faces()) {
    const double share = is_thin ? own.steps[face] : own.facing[face];
    const Cell other = beyond(cell, face).value_or(cell);
    const CutCell* const next = find_in_row(crossed[other[1]], other[0]);
    if (share == 0 || (!is_thin && (has_chord(cut) || has_chord(next)))) continue;
    const bool is_staircase = is_thin || has_pixels || cut != nullptr || next != nullptr;
    length += share * (is_staircase ? alignment(cell, face, is_thin) : 1) * mesh_.face_area(axis_of(face));
  }
  return length;
}

/// The cells that hold both sides of a wall.
Walls::CellRows Walls::find_thin_walls(const CutRows& crossed) const {
  CellRows thin(crossed.size());
  parallel_for(threads_, mesh_.extent().height, [&](int y) {
    for (const CutCell& cut : crossed[y]) {
      const Cell cell{cut.x, y};
      const auto parts_domain = [&](int face) {
        const std::optional<Cell> next = beyond(cell, face);
        const std::optional<Cell> last = contains(cut.x, y) ? cell : beyond(cell, opposite(face));
        return next && last && contains(*last) && contains(*next) && steps(*next)[opposite(face)] > 0;
      };
      if (!cut.is_open_in_one_piece && std::ranges::any_of(faces(), parts_domain)) thin[y].push_back(cut.x);
    }
  });
  return thin;
}

bool Walls::is_near(const CellRows& marked, Cell cell) const {
  constexpr int reach = 2;
  const int planes = mesh_.z ? reach : 0;
  for (int k = -planes; k <= planes; ++k) {
    const std::optional<Cell> in_plane = moved(cell, 2, k);
    for (int j = -reach; in_plane && j <= reach; ++j) {
      const std::optional<Cell> in_row = moved(*in_plane, 1, j);
      for (int i = -reach; in_row && !marked[(*in_row)[1]].empty() && i <= reach; ++i) {
        const std::optional<Cell> near = moved(*in_row, 0, i);
        if (near && std::ranges::binary_search(marked[(*near)[1]], (*near)[0])) return true;
      }
    }
  }
  return false;
}

PerFace Walls::steps(Cell cell) const {
  PerFace found{};
  if (!contains(cell)) return found;
  for (const int face : faces()) {
    const std::optional<Cell> next = beyond(cell, face);
    if (next && (!contains(*next) || is_sealed(outward(face) < 0 ? cell : *next, axis_of(face))))
      found[face] = 1;
  }
  return found;
}

/// The piece of edge in a crossed cell is a chord, unless it has a corner. An image's corners are only those
/// of its pixels.
void Walls::add_within(Cell cell, const CutRows& crossed, bool has_pixels) {
  const CutCell& cut = *find_in_row(crossed[cell[1]], cell[0]);
  Point3 inward{};
  for (int a = 0; a < 3; ++a)
    inward[a] = (cut.open.faces[high_face(a)] - cut.open.faces[low_face(a)]) * mesh_.face_area(a);
  double length = std::hypot(std::hypot(inward[0], inward[1]), inward[2]);
  if (has_pixels) return add_length(cell, inward, length);

  if (cut.traced_length - length > least_corner * mesh_.face_area(0)) length = cut.traced_length;
  // Beside a corner, more of the edge may lie on the cell's faces.
  for (const int face : faces()) {
    const std::optional<Cell> other = beyond(cell, face);
    if (!other) continue;
    const CutCell* const next = find_in_row(crossed[(*other)[1]], (*other)[0]);
    const double open_beyond = next != nullptr ? next->open.faces[opposite(face)] : contains(*other) ? 1 : 0;
    const double excess = cut.open.faces[face] - open_beyond;
    const double share = next != nullptr ? excess : std::abs(excess);
    if (share > least_corner) length += share * mesh_.face_area(axis_of(face));
  }
  add_length(cell, inward, length);
}

/// A cell without material hands its edge to the neighbour that lies most directly inward.
void Walls::add_length(Cell cell, const Point3& inward, double length) {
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
  entry->length += length;
}

/// The length of edge that each face looks out on. Along an axis, the open width rises from one face's and
/// falls to the other's, and the edge makes up the difference.
PerFace Walls::facing(Cell cell) const {
  const OpenShares own = own_shares(cell);
  std::array shares = apertures(cell);
  PerFace lengths{};
  for (const int face : faces()) {
    const double widest = std::max({own.faces[face], own.faces[opposite(face)], own.area});
    lengths[face] = widest - (beyond(cell, face) ? shares[face] : own.faces[face]);
  }
  return lengths;
}

/// The cosine between a face's normal and the wall's, which is the mean normal of the nearby edge, leaving
/// out any opposite wall. With this weight, a staircase counts for the length of the smooth wall that it
/// follows. The two sides of a thin wall are parallel, so its faces count whichever way they look.
double Walls::alignment(Cell cell, int face, bool is_thin) const {
  // A volume has far more faces near each one.
  const int reach = mesh_.z ? 5 : 7;
  const double blur = mesh_.z ? 1.5 : 2;
  Point3 normal{};
  const auto add = [&](const EdgeCell& near, Point3 apart) {
    apart[axis_of(face)] -= outward(face) / 2.0;
    for (const int other : faces()) {
      const double share = is_thin ? near.steps[other] : near.facing[other] * outward(other);
      if (share == 0 || (!is_thin && other == opposite(face))) continue;
      Point3 to_face = apart;
      to_face[axis_of(other)] += outward(other) / 2.0;
      const double weight = std::exp(
          -(to_face[0] * to_face[0] + to_face[1] * to_face[1] + to_face[2] * to_face[2]) / (2 * blur * blur));
      normal[axis_of(other)] += weight * share / mesh_.axis(axis_of(other)).spacing;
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
        if (near && contains(*near)) ++steps;
      }
    }
  }
  return 20 * steps > cells;
}

}  // namespace stencilsim::phase_field
