#pragma once

#include <span>
#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/nodes.hpp"

namespace stencilsim {

/// Nodes by row and then by column. Their states lie in the same order, so those of some rows are contiguous.
class NodeList {
 public:
  NodeList() = default;
  NodeList(Extent extent, std::vector<ListedNode> nodes);

  [[nodiscard]] const std::vector<ListedNode>& all() const { return nodes_; }
  /// Where each row begins in all(), and the last one ends. Empty without nodes.
  [[nodiscard]] const std::vector<int>& row_starts() const { return row_starts_; }
  /// The coordinates wrap around the grid.
  [[nodiscard]] bool contains(int x, int y) const;

  [[nodiscard]] std::int64_t state_count() const { return states_before(extent_.height); }
  [[nodiscard]] std::int64_t states_before(int row) const;
  [[nodiscard]] std::int64_t states_in(Rows rows) const {
    return states_before(rows.end()) - states_before(rows.first);
  }

  /// The list for a grid of just these rows, which may wrap around this grid.
  [[nodiscard]] NodeList slice(Rows rows) const;
  /// The nodes whose four edges a tile computes, row by row, at its unwrapped coordinates.
  [[nodiscard]] std::vector<ListedNode> for_tile(Region computed) const;

 private:
  [[nodiscard]] std::span<const ListedNode> in_row(int y) const;

  Extent extent_;
  std::vector<ListedNode> nodes_;
  std::vector<int> row_starts_;
};

}  // namespace stencilsim
