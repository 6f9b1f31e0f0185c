// A sparse list of a grid's nodes that have states of their own, advanced inside the engines' launches.
//
// Node (x, y) is the south-west corner of its cell. Along each axis it lies between the edge that its own
// cell holds and that of the cell before. It has a number of branches. In each step every branch takes the
// values of two fields at these four edges, and comes to a value of its own. Each edge of two other fields is
// then set to a weighted sum over the branches at both its ends.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace stencilsim {

struct NodeEdge {
  enum Side { east, west, north, south, count };

  /// 0 for x, 1 for y.
  int axis;
  /// The offset from the node to the cell that holds it.
  int dx;
  int dy;

  STENCILSIM_INLINE static constexpr NodeEdge on(int side) {
    return {side / 2, side == west ? -1 : 0, side == south ? -1 : 0};
  }
};

/// A value for each side of a node.
template <class Real>
struct alignas(16) AtEdges {
  Real values[NodeEdge::count];

  STENCILSIM_INLINE Real& operator[](int side) { return values[side]; }
  STENCILSIM_INLINE Real operator[](int side) const { return values[side]; }
};

/// What engines know of a rule's branch.
template <class Real>
struct BranchOutline {
  AtEdges<Real> weights;
  /// An index into the states of the branch's node.
  std::uint16_t first_state;
  /// The branch's entries in the rule's layer_table.
  std::uint16_t layers;
  unsigned first_layer;
};

/// Adds a branch's part to what the node's branches before it give an edge.
template <class Real>
STENCILSIM_INLINE Real give(Real weight, Real value, Real so_far) {
  return fused(weight, value, so_far);
}

struct ListedNode {
  int x;
  int y;
  /// An index into the rule's table of branches.
  int first_branch;
  int branch_count;
  /// The states of all the node's branches.
  int state_count;
  /// An index into the field of the nodes' states. A NodeList sets it.
  std::int64_t first_state = 0;
};

/// Advances a node's branches one after another, and returns what it gives its edges.
template <class Rule, class Real>
STENCILSIM_INLINE AtEdges<Real> advance_node(const Rule& rule, const ListedNode& node,
                                             const AtEdges<Real>& taken, Real* states) {
  AtEdges<Real> given{};
  for (int b = node.first_branch; b < node.first_branch + node.branch_count; ++b) {
    const auto& branch = rule.branches[b];
    Real* const own = states + branch.first_state;
    const Real total = rule.advance_layers(branch.layers, rule.layer_table + branch.first_layer, own);
    const Real value = rule.template advance<Rule::variants.back().features>(branch, taken, total, *own);
    for (int side = 0; side < NodeEdge::count; ++side)
      given[side] = give(branch.weights[side], value, given[side]);
  }
  return given;
}

/// Finds nodes inside a kernel, by stored rows.
struct NodeView {
  const ListedNode* nodes = nullptr;
  const int* row_starts = nullptr;

  /// Null if there is none.
  [[nodiscard]] STENCILSIM_INLINE const ListedNode* at(int x, int y) const {
    if (nodes == nullptr) return nullptr;
    for (int low = row_starts[y], high = row_starts[y + 1]; low < high;) {
      const int middle = low + (high - low) / 2;
      if (nodes[middle].x == x) return nodes + middle;
      if (nodes[middle].x < x) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return nullptr;
  }
};

}  // namespace stencilsim
