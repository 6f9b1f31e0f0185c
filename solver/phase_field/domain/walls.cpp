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
  if (!domain.measures_edge()) return;
  const std::vector<std::vector<CutCell>> crossed = find_cut_cells(domain.scene(), threads);
  if (domain.cuts_cells()) {
    cuts_ = crossed;
    drop_loose_slivers();
  }
  measure_edge(crossed);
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
  return cuts_.empty() ? nullptr : find_in_row(cuts_[cell[1]], cell[0]);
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
