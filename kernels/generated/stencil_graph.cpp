#include "kernels/generated/stencil_graph.hpp"

#include <string>

namespace stencilsim::generated {

Expr StencilGraph::shifted(Expr value, int dx, int dy, int dz) {
  if (value.is_uniform()) return value;
  if (const expression::Node node = value.node(); node.op == expression::Op::variable) {
    const Leaf inner = leaves_[node.operands[0]];
    if (inner.kind == Leaf::Kind::field && dx == 0 && dy == 0 && dz == 0) return value;
    if (inner.kind == Leaf::Kind::shifted && inner.dx == 0 && inner.dy == 0 && inner.dz == 0)
      value = {graph_, inner.index};
  }
  return leaf({Leaf::Kind::shifted, value.id(), dx, dy, dz});
}

Expr StencilGraph::fixed(int number, std::optional<double> away_from_walls) {
  away_from_walls_[number] = away_from_walls;
  return leaf({Leaf::Kind::fixed, number});
}

Expr StencilGraph::add_number(bool changes_in_steps) {
  // No param has such a name.
  const Expr node = graph_.argument("#" + std::to_string(numbers_.size()), NAN);
  return numbers_.emplace_back(Number{node, changes_in_steps}).node;
}

Margin StencilGraph::reach(Expr value) const {
  Margin found;
  for (const int variable : variables_in(value)) found = found | reaches_[variable];
  return found;
}

Expr StencilGraph::leaf(Leaf wanted) {
  const auto [entry, is_new] = variables_.try_emplace(wanted, leaves_.size());
  if (is_new) {
    const Margin offset{-wanted.dx, wanted.dx, -wanted.dy, wanted.dy, -wanted.dz, wanted.dz};
    reaches_.push_back(wanted.kind == Leaf::Kind::shifted ? reach({graph_, wanted.index}) + offset
                                                          : Margin{});
    leaves_.push_back(wanted);
  }
  return graph_.variable(entry->second);
}

}  // namespace stencilsim::generated
