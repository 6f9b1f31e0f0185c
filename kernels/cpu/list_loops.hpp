// The loops over a tile's lists of sites and nodes.
#pragma once

#include "kernels/cpu/ring_cursor.hpp"

namespace stencilsim::cpu {

template <class Real>
STENCILSIM_IN_LOOP inline Real& value_at(const TileView& tile, int field, int x, int y) {
  return tile.row<Real>(y)[field * field_stride<Real> + x - tile.x];
}

template <class Real>
void run_sites(const TileView& view, Rows rows, int begin, int end) {
  const TileView tile = view;
  const SiteTables<void> tables = tile.series.tables;
  for (const Site& site : std::span(tile.sites + begin, tile.sites + end)) {
    if (!rows.contains(site.y)) continue;
    Real& value = value_at<Real>(tile, site.field, site.x, site.y);
    value = tables.apply(site, tile.step, value);
  }
}

/// It goes backward through the list, as the sweep does through the rows.
template <HasNodes Rule>
class NodeLoop {
 public:
  template <int VectorBytes>
  STENCILSIM_IN_LOOP static void run(const TileView& view, Rows rows, int begin, int end) {
    const TileView tile = view;
    const Rule rule = *static_cast<const Rule*>(tile.rule);
    for (int i = end - 1; i >= begin; --i) {
      if (rows.contains(tile.nodes[i].y)) advance(rule, tile, tile.nodes[i]);
    }
  }

 private:
  using Real = typename Rule::Real;
  using Nodes = typename Rule::Nodes;

  STENCILSIM_IN_LOOP static void advance(const Rule& rule, const TileView& tile, const TileNode& node) {
    const auto edge = [&](int side, const std::array<int, 2>& fields) -> Real& {
      const auto [axis, dx, dy] = NodeEdge::on(side);
      return value_at<Real>(tile, fields[axis], node.x + dx, node.y + dy);
    };
    AtEdges<Real> taken{};
    for (int side = 0; side < NodeEdge::count; ++side) taken[side] = edge(side, Nodes::taken);
    Real* const states = tile.rows[node.y].states_as<Real>() + node.place;
    AtEdges<Real> given = advance_node(rule, node, taken, states);
    if (node.joins_east) given[NodeEdge::east] += edge(NodeEdge::east, Nodes::given);
    if (node.joins_north) given[NodeEdge::north] += edge(NodeEdge::north, Nodes::given);
    for (int side = 0; side < NodeEdge::count; ++side) edge(side, Nodes::given) = given[side];
  }
};

}  // namespace stencilsim::cpu
