#include "solver/phase_field/domain/walls.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/generated/rule_program.hpp"
#include "kernels/rules/phase_field_walls.hpp"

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
    : mesh_(mesh),
      keys_(domain.keys()),
      scene_(domain.scene()),
      mask_(domain.paint(threads)),
      threads_(threads) {
  if (mask_) sealed_ = find_sealed_faces(domain.scene(), *mask_, threads);
  if (!domain.measures_edge()) return;
  const CutRows crossed = find_cut_cells(domain.scene(), threads);
  if (domain.cuts_cells()) {
    cuts_ = crossed;
    drop_loose_slivers();
  }
  measure_edge(crossed);
}

/// Drops the slivers that are tiny, have no neighbour in the domain, or are split by a thin wall and so would
/// leak through it.
void Walls::drop_loose_slivers() {
  CutRows kept(cuts_.size());
  for (int y = 0; y < mesh_.extent().height; ++y) {
    std::ranges::copy_if(cuts_[y], std::back_inserter(kept[y]), [&](const CutCell& cell) {
      return contains(cell.x, y) || (cell.open.area >= smallest_sliver && cell.is_open_in_one_piece &&
                                     anchor(cell.x, y) != Cell{cell.x, y});
    });
  }
  cuts_ = std::move(kept);
}

std::optional<Walls::Cell> Walls::moved(Cell cell, int axis, int by) const {
  const Axis& along = mesh_.axis(axis);
  const int from = index(cell, axis);
  const int to = wrapped(from + by, along.cells);
  cell[std::min(axis, 1)] += (to - from) * (axis == 2 ? mesh_.y().cells : 1);
  return along.periodic || to == from + by ? std::optional(cell) : std::nullopt;
}

std::optional<Walls::Cell> Walls::beyond(Cell cell, int face) const {
  return moved(cell, axis_of(face), outward(face));
}

bool Walls::is_sealed(Cell cell, int axis) const {
  return !sealed_[axis].empty() && std::ranges::binary_search(sealed_[axis][cell[1]], cell[0]);
}

const CutCell* Walls::cut_at(Cell cell) const {
  return cuts_.empty() ? nullptr : find_in_row(cuts_[cell[1]], cell[0]);
}

OpenShares Walls::own_shares(Cell cell) const {
  if (const CutCell* found = cut_at(cell)) {
    OpenShares open = found->open;
    for (double& share : open.faces) share = rounded_aperture(share);
    return open;
  }
  const double along_z = mesh_.z ? 1 : 0;
  return contains(cell) ? OpenShares{1, {1, 1, 1, 1, along_z, along_z}} : OpenShares{};
}

PerFace Walls::apertures(Cell cell) const {
  std::array shares = own_shares(cell).faces;
  for (const int face : all_faces) {
    if (shares[face] == 0) continue;
    const std::optional<Cell> other = beyond(cell, face);
    const bool is_open = other && !is_sealed(outward(face) < 0 ? cell : *other, axis_of(face));
    shares[face] = is_open ? std::min(shares[face], own_shares(*other).faces[opposite(face)]) : 0;
  }
  return shares;
}

/// A cut cell has the least capacity with which it relaxes no faster than a whole one, and so needs no
/// shorter steps.
double Walls::capacity(int x, int y) const {
  const CutCell* const cut = cut_at({x, y});
  if (cut == nullptr) return contains(x, y) ? 1 : 0;
  const auto [west, east, south, north, bottom, top] = apertures({x, y});
  return std::max({cut->open.area, 0.5,
                   (west + east + mesh_.aspect() * (south + north) + mesh_.aspect(2) * (bottom + top)) /
                       (2 + 2 * mesh_.aspect() + 2 * mesh_.aspect(2))});
}

Walls::Cell Walls::anchor(int x, int y) const {
  Cell best{x, y};
  if (contains(x, y)) return best;
  const std::array shares = apertures({x, y});
  for (double widest = 0; const int face : all_faces) {
    if (shares[face] <= widest) continue;
    const Cell other = *beyond({x, y}, face);
    if (!contains(other)) continue;
    best = other;
    widest = shares[face];
  }
  return best;
}

unsigned Walls::wall_flags(int x, int y) const {
  unsigned found = contains(x, y) ? 0U : rules::outside_domain;
  const std::array shares = apertures({x, y});
  for (const int face : faces_in(2)) found |= shares[face] == 0 ? 1U << face : 0U;
  if (mesh_.z && shares[low_face(2)] == 0) found |= rules::closed_below;
  return found | (!contains(x, y) && std::ranges::max(shares) == 0 ? rules::no_material : 0U);
}

int Walls::fact_flags(Cell cell) const {
  const PerFace shares = apertures(cell);
  int found = !contains(cell) && std::ranges::max(shares) == 0 ? empty_flag : 0;
  for (const int face : faces())
    found |= (shares[face] == 0 ? closed_flag(face) : 0) | (beyond(cell, face) ? 0 : side_flag(face));
  return found;
}

double Walls::fact(int number, int x, int y) const {
  const Cell cell{x, y};
  if (number < CellFact::edge_position) return mesh_.axis(number).position(index(cell, number) + 0.5);
  if (number < CellFact::mean_offset) return edge_position(cell, number - CellFact::edge_position);
  if (number == CellFact::flags) return fact_flags(cell);
  if (number >= CellFact::exposure) return exposure(cell, number - CellFact::exposure);
  if (number >= CellFact::covered) {
    const double open = apertures(cell)[number - CellFact::covered];
    return open == 0 ? 0 : 1 - open;
  }
  if (cut_at(cell) == nullptr) return *CellFact::away_from_walls(number);
  return number == CellFact::capacity ? capacity(x, y) : 1 - own_shares(cell).area / capacity(x, y);
}

bool Walls::has_cut_cells() const {
  return std::ranges::any_of(cuts_, [](const auto& row) { return !row.empty(); });
}

FeatureMap Walls::mark_walls() const {
  const Extent extent = mesh_.extent();
  FeatureMap features(extent);
  const auto mark_with_neighbours = [&](int y, int first, int end) {
    features.mark({first - 1, y, end - first + 2, 1}, generated::at_walls);
    for (const int face : faces().subspan(2)) {
      if (const std::optional<Cell> other = beyond({first, y}, face))
        features.mark({first, (*other)[1], end - first, 1}, generated::at_walls);
    }
  };
  // This strip straddles the seam, and so marks both the west and the east wall.
  if (!mesh_.x().periodic) features.mark({-1, 0, 2, extent.height}, generated::at_walls);
  for (int y = 0; y < extent.height; ++y) {
    if (std::ranges::any_of(faces().subspan(2), [&](int face) { return !beyond({0, y}, face); }))
      features.mark({0, y, extent.width, 1}, generated::at_walls);
    if (!mask_) continue;
    mask_->for_runs(y, extent.width, [&](int first, int end, Label label) {
      if (label == 0) mark_with_neighbours(y, first, end);
    });
    for (const auto& rows : sealed_) {
      for (const int x : rows[y]) mark_with_neighbours(y, x, x + 1);
    }
    if (edge_.empty()) continue;
    for (const EdgeCell& cell : edge_[y]) mark_with_neighbours(y, cell.x, cell.x + 1);
  }
  return features;
}

FeatureMap Walls::features(const Slab& slab) const {
  FeatureMap features = mark_walls().slice(slab.stored());
  if (!mesh_.z || !mask_) return features;
  for (int row = 0; row < slab.stored().count; ++row) {
    const int y = slab.grid_row(row);
    mask_->for_runs(y, mesh_.x().cells, [&](int first, int end, Label label) {
      if (label != 0) features.mark({first, row, end - first, 1}, generated::filled);
    });
    if (cuts_.empty()) continue;
    for (const CutCell& cut : cuts_[y]) features.mark({cut.x, row, 1, 1}, generated::filled);
  }
  features.keep_only_with(generated::filled);
  return features;
}

}  // namespace stencilsim::phase_field
