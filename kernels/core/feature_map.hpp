#pragma once

#include <optional>
#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/core/node_list.hpp"
#include "kernels/core/rule.hpp"

namespace stencilsim {

/// Whether a rule's constants differ from those of the cells to the west and the south, across the seams too.
struct Variations {
  /// The constants that cover the grid.
  bool of_base = false;
  bool of_features = false;
};

/// Which of a rule's features each block of a grid needs, and which of its nodes are listed.
///
/// It may also know that of smaller *patches*. In a patch that lacks a feature of its block, that feature's
/// fields must then hold, and keep, values with which it changes nothing. An engine may leave them as they
/// are.
class FeatureMap {
 public:
  /// `patch_side` has to divide block_side.
  explicit FeatureMap(Extent extent, int patch_side = block_side);

  [[nodiscard]] Extent extent() const { return extent_; }
  [[nodiscard]] Extent blocks() const { return blocks_.count; }
  [[nodiscard]] Extent patches() const { return finest().count; }
  [[nodiscard]] int patch_side() const { return finest().side; }

  /// The region wraps around the grid. Threads may mark different rows of blocks at once.
  void mark(Region region, Features features);
  /// Takes all features from the blocks that lack this one.
  void keep_only_with(Features feature);
  /// Promises that the constants which cover the grid, and those of these features, vary only in the cells
  /// that are then given to mark_variations(). Threads may call that as they may mark().
  void assume_uniform(Features features);
  void mark_variations(Region region, Variations found);
  /// Lists the nodes, and marks the cells of their edges.
  void place(std::vector<ListedNode> nodes, Features features);

  [[nodiscard]] const NodeList& nodes() const { return nodes_; }
  [[nodiscard]] Features of_block(int column, int row) const { return blocks_.at(column, row); }
  [[nodiscard]] Features of_patch(int column, int row) const { return finest().at(column, row); }
  /// Those that a patch may have.
  [[nodiscard]] Variations variations(int column, int row) const;
  /// All features of the blocks in a region, which wraps around the grid.
  [[nodiscard]] Features within(Region region) const;
  [[nodiscard]] Features anywhere() const { return within({0, 0, extent_.width, extent_.height}); }
  [[nodiscard]] std::int64_t count_blocks(Features feature) const;
  /// For each block, row by row: its number among those with a feature, counted from 1, or else 0.
  [[nodiscard]] std::vector<std::int32_t> number_blocks(Features feature) const;
  /// The map for a grid of just these rows, which may wrap around this grid. Its patches are its blocks.
  [[nodiscard]] FeatureMap slice(Rows rows) const;

 private:
  struct Squares {
    int side;
    Extent count;
    std::vector<Features> features;

    Squares(Extent extent, int square_side);
    [[nodiscard]] std::size_t index(int column, int row) const {
      return static_cast<std::size_t>(row) * count.width + column;
    }
    [[nodiscard]] Features at(int column, int row) const { return features[index(column, row)]; }
    void mark(Extent extent, Region region, Features added);
  };

  [[nodiscard]] const Squares& finest() const { return patches_ ? *patches_ : blocks_; }

  Extent extent_;
  Squares blocks_;
  std::optional<Squares> patches_;
  /// For each patch, its Variations as two bits.
  std::optional<Squares> variations_;
  Features uniform_features_ = 0;
  NodeList nodes_;
};

}  // namespace stencilsim
