#include "solver/fdtd/media/cut_node_survey.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "solver/fdtd/media/interface_normal.hpp"
#include "solver/fdtd/media/node_edges.hpp"

namespace stencilsim::fdtd {
namespace {

/// The line along a side of the cell, moved outward by this many cells. It runs toward +x or +y.
std::array<Point, 2> side_line(const std::array<Interval, 2>& cell, const EdgeAtNode& edge, double outward) {
  const double across = (edge.sign > 0 ? cell[edge.axis].high : cell[edge.axis].low) + edge.sign * outward;
  const Interval along = cell[1 - edge.axis];
  if (edge.axis == 0) return {{{across, along.low}, {across, along.high}}};
  return {{{along.low, across}, {along.high, across}}};
}

/// Whether a slanted film passes near a node. An image's pixels touch at their corners, and a speck has two
/// faces too, but neither is a film.
bool is_near_film(const Media& media, int x, int y, const Patch& patch) {
  const Extent points = media.grid().points();
  for (int j = y - 2; j < y + 2; ++j) {
    for (int i = x - 2; i < x + 2; ++i) {
      if (media.film_cells().find(wrapped(i, points.width), wrapped(j, points.height)) == nullptr) continue;
      constexpr std::array<Interval, 2> wide{{{-2, 2}, {-2, 2}}};
      return !patch.holds_an_image() && std::ranges::any_of(node_edges, [&](const EdgeAtNode& edge) {
        const auto [from, to] = side_line(wide, edge, 0);
        return patch.along(from, to).size() > 1;
      });
    }
  }
  return false;
}

/// Whether two materials meet in the node's cell or on its rim, with a film or a strong one there or in the
/// next cell.
bool is_cut(const Media& media, int x, int y, const Patch& patch, bool has_film) {
  const std::array<Interval, 2> cell = cell_around(media.grid(), x, y);
  std::vector<LabelShare> met;
  for (const EdgeAtNode& edge : node_edges) {
    for (const double outward : {-beside_rim, edge.is_on(media.grid(), x, y) ? beside_rim : -beside_rim}) {
      const auto [from, to] = side_line(cell, edge, outward);
      for (const LabelRun run : patch.along(from, to)) {
        if (!media.is_perfect(run.label)) add_share(met, run.label, 0);
      }
    }
  }
  if (met.size() < 2 || has_film) return met.size() >= 2;
  const auto is_strong = [&](Label label) { return media.behaviour(label).is_strong; };
  return std::ranges::any_of(met, is_strong, &LabelShare::label) ||
         std::ranges::any_of(patch.along({-1.5, 0}, {1.5, 0}), is_strong, &LabelRun::label) ||
         std::ranges::any_of(patch.along({0, -1.5}, {0, 1.5}), is_strong, &LabelRun::label);
}

/// The mixture of these shares, without perfect conductors and without slivers that only rounding has left.
/// A crystal enters with the one epsilon that `seen` takes from it.
CutNode::Mixture mixture_of(const std::vector<LabelShare>& shares, Point position, Media& media,
                            const std::function<double(const Substance&)>& seen) {
  CutNode::Mixture mixture;
  double all = 0;
  for (const auto [label, fraction] : shares) {
    const bool is_sliver = fraction < beside_rim && fraction * media.behaviour(label).density < 1e-3;
    if (media.is_perfect(label) || is_sliver) continue;
    if (std::optional<Substance> own = media.substance_near(label, position)) {
      if (own->deviator) own->epsilon = seen(*own);
      mixture.push_back({label, fraction, std::move(*own)});
      all += fraction;
    }
  }
  for (CutNode::Part& part : mixture) part.fraction /= all;
  return mixture;
}

}  // namespace

void survey_cut_node(Media& media, int x, int y, const Patch& patch) {
  const bool has_film = is_near_film(media, x, y, patch);
  const bool has_strong = patch.may_hold([&](Label label) { return media.behaviour(label).is_strong; });
  if (!(has_film || has_strong) || !is_cut(media, x, y, patch, has_film)) return;
  const std::array<Interval, 2> cell = cell_around(media.grid(), x, y);
  const Point position = media.grid().position(cell_corners, x, y);
  const std::vector<LabelShare> area = patch.shares(cell[0], cell[1]);
  CutNode node{.area = mixture_of(area, position, media, &Substance::epsilon), .is_film = has_film};
  if (node.area.empty()) return;
  std::array<CellSide, 4> sides;
  for (const EdgeAtNode& edge : node_edges) {
    const auto [from, to] = side_line(cell, edge, -beside_rim);
    sides[edge.index] = {from, to, patch.along(from, to)};
    std::vector<LabelShare> shares;
    for (double start = 0; const auto [end, label] : sides[edge.index].runs)
      add_share(shares, label, end - std::exchange(start, end));
    CutNode::Mixture& side = node.sides[edge.index] = mixture_of(
        shares, position, media,
        [&](const Substance& own) { return seen_along(edge.axis, {own.epsilon}, own.deviator).epsilon; });
    if (side.empty()) side = node.area;
  }
  const auto is_perfect = [&](LabelShare share) { return media.is_perfect(share.label); };
  if (std::ranges::none_of(area, is_perfect)) node.normal = interface_normal(node, sides, patch, media);
  if (std::ranges::any_of(area,
                          [&](LabelShare share) { return media.materials()[share.label].is_crystal(); }))
    node.area = mixture_of(area, position, media,
                           [&](const Substance& own) { return own.epsilon_along(node.normal); });
  media.cut_nodes()(x, y) = std::move(node);
}

void hand_over_slivers(Media& media) {
  SparseRows<CutNode>& nodes = media.cut_nodes();
  nodes.for_each([&](int x, int y, const CutNode& node) {
    if (node.normal == Point{} || has_dielectric_side(node, media)) return;
    std::vector<CutNode*> heirs;
    for (const EdgeAtNode& edge : node_edges) {
      const auto [far_x, far_y] = edge.far_node(media.grid(), x, y);
      const CutNode* far = edge.is_on(media.grid(), x, y) ? nodes.find(far_x, far_y) : nullptr;
      const bool is_crossed = metal_share(node.sides[edge.index], media) < 1;
      if (is_crossed && far != nullptr && has_dielectric_side(*far, media))
        heirs.push_back(&nodes(far_x, far_y));
    }
    if (heirs.empty()) return;
    std::erase_if(nodes(x, y).area, [&](const CutNode::Part& part) {
      if (media.behaviour(part.label).is_metallic) return false;
      for (CutNode* heir : heirs) {
        auto same = std::ranges::find(heir->area, part.label, &CutNode::Part::label);
        if (same == heir->area.end()) same = heir->area.insert(same, {part.label, 0, part.permittivity});
        same->fraction += part.fraction / static_cast<double>(heirs.size());
      }
      return true;
    });
  });
}

}  // namespace stencilsim::fdtd
