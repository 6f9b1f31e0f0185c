// Cuts a grid into tiles for the CPU, and says for each row of each which variant runs where.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/engine.hpp"

namespace stencilsim::cpu {

inline constexpr int line_bytes = 64;
/// A tile's row without its rim. The rows in flight of all fields have to fit into the second-level cache.
inline constexpr int row_bytes = 2048;
/// The most cells that a launch may look beyond a tile.
inline constexpr int max_rim = 32;

/// Columns of a tile's row, in whole cache lines, that run one variant.
struct Span {
  int begin;
  int end;
  int variant;
};

/// A node at a tile's unwrapped coordinates.
struct TileNode : ListedNode {
  /// Where its states lie among those of the tile's row.
  int place;
  /// Whether the nodes at the other ends of these edges are listed too, and so have set them before.
  bool joins_west;
  bool joins_south;
};

/// Indices into a tile's lists.
struct RowPlan {
  int first_span;
  int end_span;
  int first_site;
  int end_site;
  int first_node;
  int end_node;
};

struct Tile {
  Region owned;
  /// With the rim of the deepest launch, and as wide as whole cache lines.
  Region computed;
  /// All that its variants use.
  Features features = 0;
  std::vector<RowPlan> rows;
  std::vector<Span> spans;
  std::vector<Site> sites;
  std::vector<TileNode> nodes;

  [[nodiscard]] std::span<const TileNode> nodes_in_row(int y) const {
    const RowPlan& row = rows[y - computed.y];
    return {nodes.begin() + row.first_node, nodes.begin() + row.end_node};
  }
};

struct TilePlan {
  int depth = 1;
  /// That the grid is worth.
  int threads = 1;
  std::vector<Tile> tiles;
  /// The most states that the nodes of any tile's row have.
  int node_states = 0;
};

struct RuleFacts {
  /// Under which it is tuned.
  std::string_view name;
  std::span<const Variant> variants;
  Margin reach;
  int value_bytes;
};

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleFacts& rule);

}  // namespace stencilsim::cpu
