#pragma once

#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/core/node_list.hpp"
#include "kernels/core/rule.hpp"

namespace stencilsim {

/// Which of a rule's features each block of a grid needs, and which of its nodes are listed.
class FeatureMap {
 public:
  explicit FeatureMap(Extent extent);

  [[nodiscard]] Extent extent() const { return extent_; }
  [[nodiscard]] Extent blocks() const { return blocks_; }

  /// The region wraps around the grid. Threads may mark different rows of blocks at once.
  void mark(Region region, Features features);
  /// Takes all features from the blocks that lack this one.
  void keep_only_with(Features feature);
  /// Lists the nodes, and marks the cells of their edges.
  void place(std::vector<ListedNode> nodes, Features features);

  [[nodiscard]] const NodeList& nodes() const { return nodes_; }
  [[nodiscard]] Features of_block(int column, int row) const { return features_[index(column, row)]; }
  /// All features in a region, which wraps around the grid.
  [[nodiscard]] Features within(Region region) const;
  [[nodiscard]] Features anywhere() const { return within({0, 0, extent_.width, extent_.height}); }
  [[nodiscard]] std::int64_t count_blocks(Features feature) const;
  /// For each block, row by row: its number among those with a feature, counted from 1, or else 0.
  [[nodiscard]] std::vector<std::int32_t> number_blocks(Features feature) const;
  /// The map for a grid of just these rows, which may wrap around this grid.
  [[nodiscard]] FeatureMap slice(Rows rows) const;

 private:
  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * blocks_.width + column;
  }

  Extent extent_;
  Extent blocks_;
  std::vector<Features> features_;
  NodeList nodes_;
};

}  // namespace stencilsim
