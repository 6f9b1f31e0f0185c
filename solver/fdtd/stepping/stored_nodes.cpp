#include "solver/fdtd/stepping/stored_nodes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace stencilsim::fdtd {
namespace {

int state_count(const Branch& branch) { return rules::Branch<double>::states_with(branch.pole_count); }

/// Calls visit(node, stored x, stored row), in the order of a NodeList.
template <class Visit>
void for_stored_nodes(const Coefficients& coefficients, const Slab& slab, const Visit& visit) {
  const BlochAxis& x = coefficients.layout().x();
  const int periods = ceil_div(x.margin, x.points);
  for (int row = 0; row < slab.stored().count; ++row) {
    const int y = coefficients.layout().y().point(slab.grid_row(row));
    const auto nodes = std::ranges::equal_range(coefficients.split_nodes(), y, {}, &SplitNode::y);
    for (int part = 0; part < x.parts; ++part) {
      for (int period = -periods; period <= periods; ++period) {
        for (const SplitNode& node : nodes) {
          const int column = x.stored(node.x, period);
          if (column >= 0 && column < x.span()) visit(node, part * x.pitch() + column, row);
        }
      }
    }
  }
}

/// A branch's weights in the units of the stored fields. An edge on an electric wall, or beyond any wall,
/// stays 0.
template <class Real>
AtEdges<Real> stored_weights(const SplitNode& node, const Branch& branch, const YeeGrid& grid) {
  AtEdges<Real> weights{};
  for (int side = 0; side < NodeEdge::count; ++side) {
    const auto [axis, dx, dy] = NodeEdge::on(side);
    if (grid.live_share(te_polarization.components[1 + axis], wrapped(node.x + dx, grid.points().width),
                        wrapped(node.y + dy, grid.points().height)) > 0)
      weights[side] =
          static_cast<Real>(branch.weights[side] / (axis == 0 ? std::sqrt(grid.mesh.aspect()) : 1));
  }
  return weights;
}

}  // namespace

void place_nodes(FeatureMap& features, const Coefficients& coefficients, const Slab& slab) {
  std::vector<ListedNode> nodes;
  int branches = 0;
  for_stored_nodes(coefficients, slab, [&](const SplitNode& split, int x, int y) {
    ListedNode& node =
        nodes.emplace_back(ListedNode{x, y, branches, static_cast<int>(split.branches.size()), 0});
    branches += node.branch_count;
    for (const Branch& branch : split.branches) {
      node.state_count += state_count(branch);
      if (branch.kerr != 0) features.mark({x, y, 1, 1}, rules::YeeFeatures::nonlinear);
    }
    if (node.state_count > std::numeric_limits<std::uint16_t>::max())
      throw InputError({}, "too many materials with poles meet in one cell");
  });
  features.place(std::move(nodes), rules::TeLayout::at_split_nodes);
}

template <class Real>
std::vector<rules::Branch<Real>> branch_table(const Grid& grid, const Coefficients& coefficients,
                                              const YeeGrid& yee_grid) {
  std::vector<rules::Branch<Real>> table;
  for_stored_nodes(coefficients, grid.slab(), [&](const SplitNode& node, int /*x*/, int /*y*/) {
    for (std::uint16_t first_state = 0; const Branch& branch : node.branches) {
      table.push_back({{stored_weights<Real>(node, branch, yee_grid), first_state,
                        static_cast<std::uint16_t>(branch.pole_count), branch.first_pole},
                       static_cast<Real>(branch.e_coefficient),
                       static_cast<Real>(branch.conductance),
                       static_cast<Real>(branch.kerr)});
      first_state += state_count(branch);
    }
  });
  return table;
}

template std::vector<rules::Branch<float>> branch_table(const Grid&, const Coefficients&, const YeeGrid&);
template std::vector<rules::Branch<double>> branch_table(const Grid&, const Coefficients&, const YeeGrid&);

}  // namespace stencilsim::fdtd
