#include "solver/fdtd/media/conformal_te.hpp"

#include <algorithm>
#include <utility>

#include "kernels/core/portable.hpp"
#include "solver/fdtd/media/small_cells.hpp"

namespace stencilsim::fdtd {
namespace {

/// An edge or a cell that lacks less than this is whole, and an edge that has less is closed.
constexpr double negligible = 1e-3;

/// For the edge along each axis: the side of the cell that it lies on, and the opposite side.
constexpr std::array own_side{3, 1};
constexpr std::array far_side{2, 0};

const Component& edge_along(int axis) { return te_polarization.components[1 + axis]; }

double overlap(std::span<const Interval> these, std::span<const Interval> those) {
  double length = 0;
  for (const Interval a : these) {
    for (const Interval b : those) length += std::max(0.0, std::min(a.high, b.high) - std::max(a.low, b.low));
  }
  return length;
}

}  // namespace

void ConformalTe::survey(int x, int y, const Patch& patch) {
  const Component& hz = te_polarization.main();
  const auto is_metal = [&](Label label) { return media_.is_perfect(label); };
  const bool is_beyond_wall = media_.grid().live_share(hz, x, y) == 0;
  const OpenCell& cell = cells_(x, y) =
      is_beyond_wall ? OpenCell::whole() : survey_open_cell(patch, is_metal);
  for (const int axis : {0, 1}) relabel_edge(x, y, axis, cell, patch);
  if (cell.area == 0 || !is_metal(media_.label(hz, x, y))) return;
  std::vector<Share> shares;
  for (const auto [label, fraction] : patch.shares({0, 1}, {0, 1})) shares.push_back({label, fraction});
  media_.set_mean(hz, x, y, shares);
}

void ConformalTe::relabel_edge(int x, int y, int axis, const OpenCell& cell, const Patch& patch) {
  const Component& edge = edge_along(axis);
  const std::vector<LabelRun> runs = patch.along({0, 0}, axis == 0 ? Point{1, 0} : Point{0, 1});
  const auto is_metal = [&](Label label) { return media_.is_perfect(label); };
  if (std::ranges::none_of(runs, is_metal, &LabelRun::label) && !is_metal(media_.label(edge, x, y))) return;
  std::vector<Share> shares;
  for (double from = 0; const auto [end, label] : runs) {
    const double length = overlap(cell.sides[own_side[axis]], {{{std::exchange(from, end), end}}});
    if (length > 0 && !is_metal(label)) shares.push_back({label, length});
  }
  if (shares.empty()) return;
  const Label label = std::ranges::max(shares, {}, &Share::fraction).label;
  media_.set_label(edge, x, y, label);
  media_.set_mean(edge, x, y, {{{label, 1}}});
}

OpenCell ConformalTe::cell(int x, int y) const {
  const Component& hz = te_polarization.main();
  if (const OpenCell* surveyed = cells_.find(x, y)) return *surveyed;
  const bool is_metal = media_.is_perfect(media_.label(hz, x, y)) && media_.grid().live_share(hz, x, y) > 0;
  return is_metal ? OpenCell{} : OpenCell::whole();
}

void ConformalTe::set_edge(int x, int y, int axis) {
  const Component& edge = edge_along(axis);
  const Extent points = media_.grid().points();
  const OpenCell other =
      axis == 0 ? cell(x, wrapped(y - 1, points.height)) : cell(wrapped(x - 1, points.width), y);
  // Only what both cells reach is open, so that no path crosses metal.
  const double length = overlap(cell(x, y).sides[own_side[axis]], other.sides[far_side[axis]]);
  if (media_.is_perfect(media_.label(edge, x, y)) || length > 1 - negligible) return;
  if (length >= negligible) {
    media_.openings(edge)(x, y) = length;
  } else {
    const std::vector<Material>& materials = media_.materials();
    media_.set_label(edge, x, y,
                     std::ranges::find_if(materials, &Material::is_perfect_conductor) - materials.begin());
  }
}

void ConformalTe::apply() {
  cells_.for_each([&](int x, int y, const OpenCell& cell) {
    for (const int axis : {0, 1}) set_edge(x, y, axis);
    if (cell.area > 0 && cell.area <= 1 - negligible)
      media_.openings(te_polarization.main())(x, y) = cell.area;
  });
  stabilise_small_cells(media_);
}

}  // namespace stencilsim::fdtd
