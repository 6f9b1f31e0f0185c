// Says for each row of each of the CPU's tiles which variant runs where, and what the features load and
// store.
#pragma once

#include <span>
#include <vector>

#include "kernels/cpu/tile_cut.hpp"

namespace stencilsim::cpu {

/// Columns of a tile's row, in whole cache lines, that run one variant.
struct Span {
  int begin;
  int end;
  int variant;

  bool operator==(const Span&) const = default;
};

/// A node at a tile's unwrapped coordinates.
struct TileNode : ListedNode {
  /// Where its states lie among those of the tile's row.
  int place;
  /// Whether the nodes at the other ends of these edges are listed too, and so have set them before.
  bool joins_west;
  bool joins_south;
};

/// Some cells of a feature's field that lie side by side in one block. It serves each of the block's rows.
struct BlockRun {
  /// The index in the field at the block's first row; negative for scratch, which is cleared.
  std::int64_t index;
  std::int16_t field;
  /// The field's place among all fields and their layers.
  std::int16_t array;
  std::int16_t column;
  std::int16_t count;
};

/// A part of one of a tile's lists.
struct Stretch {
  int first = 0;
  int end = 0;

  template <class T>
  [[nodiscard]] std::span<const T> of(const std::vector<T>& list) const {
    return {list.data() + first, list.data() + end};
  }
};

struct RowPlan {
  /// Successive rows with the same spans share them.
  Stretch spans;
  Stretch loads;
  Stretch stores;
  Stretch sites;
  Stretch nodes;
  /// The distance in a block from its first row to this one.
  int in_block = 0;
};

struct Tile {
  Region owned;
  /// With the rim of the deepest launch, and as wide as whole cache lines.
  Region computed;
  /// Whether its rows are fetched ahead, from beyond the thread's own cache.
  bool prefetches = true;
  std::vector<RowPlan> rows;
  std::vector<Span> spans;
  std::vector<BlockRun> runs;
  std::vector<Site> sites;
  std::vector<TileNode> nodes;

  [[nodiscard]] const RowPlan& row(int y) const { return rows[y - computed.y]; }
};

struct TilePlan {
  int depth = 1;
  int threads = 1;
  std::vector<Tile> tiles;
  /// A thread takes a whole share of the tiles at a time.
  std::vector<Stretch> shares;
  /// The most states that the nodes of any tile's row have.
  int node_states = 0;
};

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule);

}  // namespace stencilsim::cpu
