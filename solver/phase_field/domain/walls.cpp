#include "solver/phase_field/domain/walls.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/generated/rule_program.hpp"
#include "kernels/rules/phase_field_walls.hpp"
#include "solver/phase_field/domain/thin_walls.hpp"

namespace stencilsim::phase_field {
namespace {

/// The least open area of a sliver that is kept. In a smaller one, a field would be tied too loosely to the
/// neighbours.
constexpr double smallest_sliver = 0.04;

/// Rounds a face's open share, so that one which is open or closed but for a hair counts as wholly so.
double rounded_aperture(double share) {
  constexpr int levels = 32;
  return std::round(share * levels) / levels;
}

}  // namespace

Walls::Walls(const Mesh& mesh, const Domain& domain, int threads)
    : mesh_(mesh), keys_(domain.keys()), mask_(domain.paint(threads)), threads_(threads) {
  if (mask_) sealed_ = find_sealed_faces(domain.scene(), *mask_, threads);
  if (domain.cuts_cells()) {
    cuts_ = find_cut_cells(domain.scene(), threads);
    drop_loose_slivers();
  }
  if (!domain.measures_edge()) return;
  edge_.resize(mesh.y().cells);
  parallel_for(threads, mesh.y().cells, [&](int y) {
    for (int x = 0; x < mesh.x().cells; ++x) {
      const std::array lengths = facing({x, y});
      if (std::ranges::max(lengths) > 0 || cut_at({x, y}) != nullptr) edge_[y].push_back({x, lengths});
    }
  });
}

/// Drops the slivers that are tiny, have no neighbour in the domain, or are split by a thin wall and so would
/// leak through it.
void Walls::drop_loose_slivers() {
  std::vector<std::vector<CutCell>> kept(cuts_.size());
  for (int y = 0; y < mesh_.y().cells; ++y) {
    std::ranges::copy_if(cuts_[y], std::back_inserter(kept[y]), [&](const CutCell& cell) {
      return contains(cell.x, y) || (cell.open.area >= smallest_sliver && cell.is_open_in_one_piece &&
                                     anchor(cell.x, y) != Cell{cell.x, y});
    });
  }
  cuts_ = std::move(kept);
}

std::optional<Walls::Cell> Walls::beyond(Cell cell, int face) const {
  const Axis& axis = mesh_.axes[axis_of(face)];
  const int next = cell[axis_of(face)] + outward(face);
  cell[axis_of(face)] = wrapped(next, axis.cells);
  return axis.periodic || cell[axis_of(face)] == next ? std::optional(cell) : std::nullopt;
}

/// Whether a thin wall closes the cell's west or south face.
bool Walls::is_sealed(Cell cell, int axis) const {
  return !sealed_[axis].empty() && std::ranges::binary_search(sealed_[axis][cell[1]], cell[0]);
}

const CutCell* Walls::cut_at(Cell cell) const {
  if (cuts_.empty()) return nullptr;
  const std::vector<CutCell>& row = cuts_[cell[1]];
  const auto found = std::ranges::lower_bound(row, cell[0], {}, &CutCell::x);
  return found != row.end() && found->x == cell[0] ? &*found : nullptr;
}

OpenShares Walls::own_shares(Cell cell) const {
  if (const CutCell* found = cut_at(cell)) {
    OpenShares open = found->open;
    for (double& share : open.faces) share = rounded_aperture(share);
    return open;
  }
  return contains(cell[0], cell[1]) ? OpenShares{1, {1, 1, 1, 1}} : OpenShares{};
}

std::array<double, 4> Walls::apertures(int x, int y) const {
  std::array shares = own_shares({x, y}).faces;
  for (const int face : all_faces) {
    if (shares[face] == 0) continue;
    const std::optional<Cell> other = beyond({x, y}, face);
    const bool is_open = other && !is_sealed(outward(face) < 0 ? Cell{x, y} : *other, axis_of(face));
    shares[face] = is_open ? std::min(shares[face], own_shares(*other).faces[opposite(face)]) : 0;
  }
  return shares;
}

/// A cut cell has the least capacity with which it relaxes no faster than a whole one, and so needs no
/// shorter steps.
double Walls::capacity(int x, int y) const {
  const CutCell* const cut = cut_at({x, y});
  if (cut == nullptr) return contains(x, y) ? 1 : 0;
  const auto [west, east, south, north] = apertures(x, y);
  return std::max(
      {cut->open.area, 0.5, (west + east + mesh_.aspect() * (south + north)) / (2 + 2 * mesh_.aspect())});
}

Walls::Cell Walls::anchor(int x, int y) const {
  Cell best{x, y};
  if (contains(x, y)) return best;
  const std::array shares = apertures(x, y);
  for (double widest = 0; const int face : all_faces) {
    if (shares[face] <= widest) continue;
    const Cell other = *beyond({x, y}, face);
    if (!contains(other[0], other[1])) continue;
    best = other;
    widest = shares[face];
  }
  return best;
}

unsigned Walls::flags(int x, int y) const {
  unsigned found = contains(x, y) ? 0U : rules::outside_domain;
  const std::array shares = apertures(x, y);
  for (const int face : all_faces) found |= shares[face] == 0 ? 1U << face : 0U;
  return found;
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
  const OpenShares own = own_shares(cell);
  if (own.area == 0) return 0;
  const std::array lengths = wall == edge_wall && !edge_.empty() ? facing(cell) : std::array<double, 4>{};
  double sum = 0;
  for (const int face : all_faces) {
    const double spacing = mesh_.axes[axis_of(face)].spacing;
    if (face == wall && !beyond(cell, face)) sum += own.faces[face] / spacing;
    if (lengths[face] > 0) sum += lengths[face] * alignment(cell, face) / spacing;
  }
  return sum / capacity(cell[0], cell[1]);
}

/// The mean of the faces that look out on the edge. In a cut cell the edge lies nearer, or behind the centre.
double Walls::edge_position(Cell cell, int axis) const {
  const std::array lengths = facing(cell);
  const double total = lengths[0] + lengths[1] + lengths[2] + lengths[3];
  const double leaning = total > 0 ? (lengths[high_face(axis)] - lengths[low_face(axis)]) / total : 0;
  return mesh_.axes[axis].position(cell[axis] + 0.5 + leaning * (own_shares(cell).area - 0.5));
}

int Walls::all_flags(Cell cell) const {
  const unsigned own = flags(cell[0], cell[1]);
  int found = own == (rules::outside_domain | rules::closed_all_round) ? empty_flag : 0;
  for (const int face : all_faces)
    found |= ((own >> face & 1) != 0 ? closed_flag(face) : 0) | (beyond(cell, face) ? 0 : side_flag(face));
  return found;
}

double Walls::fact(int number, int x, int y) const {
  const Cell cell{x, y};
  if (number < CellFact::edge_position) return mesh_.axes[number].position(cell[number] + 0.5);
  if (number < CellFact::mean_offset) return edge_position(cell, number - CellFact::edge_position);
  if (number == CellFact::flags) return all_flags(cell);
  if (number >= CellFact::exposure) return exposure(cell, number - CellFact::exposure);
  if (number >= CellFact::covered) {
    const double open = apertures(x, y)[number - CellFact::covered];
    return open == 0 ? 0 : 1 - open;
  }
  if (cut_at(cell) == nullptr) return *CellFact::away_from_walls(number);
  return number == CellFact::capacity ? capacity(x, y) : 1 - own_shares(cell).area / capacity(x, y);
}

bool Walls::has_cut_cells() const {
  return std::ranges::any_of(cuts_, [](const auto& row) { return !row.empty(); });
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

FeatureMap Walls::features(const Slab& slab) const {
  constexpr Features walled = generated::at_walls;
  const Extent extent{mesh_.x().cells, slab.stored().count};
  FeatureMap features(extent);
  // This strip straddles the seam, and so marks both the west and the east wall.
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
  for (int y = 0; !edge_.empty() && y < extent.height; ++y) {
    for (const EdgeCell& cell : edge_[slab.grid_row(y)]) features.mark({cell.x, y, 1, 1}, walled);
  }
  return features;
}

}  // namespace stencilsim::phase_field
