#include "kernels/cpu/tile_plan.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/core/parallel.hpp"

namespace stencilsim::cpu {
namespace {

/// With less, a thread spends more time waiting for the others than computing.
constexpr int min_cells_per_thread = 8192;
constexpr int min_tile_height = 16;
constexpr int max_tile_height = 512;

/// Rows of tiles: enough for every thread to get the same number of tiles.
int count_bands(int rows, int columns, int threads) {
  const int fewest = ceil_div(rows, max_tile_height);
  const int rounds = ceil_div(columns * fewest, threads);
  return std::max(fewest, std::min(rounds * threads / columns, rows / min_tile_height));
}

int choose_depth(const RuleFacts& rule, int tile_height, int forced) {
  const int reach = std::max(1, rule.reach.widest());
  if (forced > 0) return std::min(forced, max_rim / reach);
  // A launch copies the tile, for the price of about two steps, and wastes depth·reach rows in each step.
  const int balanced = static_cast<int>(std::sqrt(2.0 * tile_height / reach));
  return std::max(1, std::min(balanced, usual_halo / reach));
}

int cheapest_variant(std::span<const Variant> variants, Features needed) {
  const auto covers = [&](const Variant& variant) { return (needed & ~variant.features) == 0; };
  const auto found = std::ranges::find_if(variants, covers);
  if (found == variants.end()) throw std::invalid_argument("the grid has a feature that the rule lacks");
  return static_cast<int>(found - variants.begin());
}

void add_spans(Tile& tile, int y, const FeatureMap& features, const RuleFacts& rule) {
  const int line = line_bytes / rule.value_bytes;
  for (int column = 0; column < tile.computed.width; column += line) {
    const int variant =
        cheapest_variant(rule.variants, features.within({tile.computed.x + column, y, line, 1}));
    if (column == 0 || tile.spans.back().variant != variant) tile.spans.push_back({column, column, variant});
    tile.spans.back().end = column + line;
    tile.features |= rule.variants[variant].features;
  }
}

void add_nodes(Tile& tile, const NodeList& nodes) {
  for (int place = 0; const ListedNode& node : nodes.for_tile(tile.computed)) {
    if (!tile.nodes.empty() && tile.nodes.back().y != node.y) place = 0;
    tile.nodes.push_back(
        {node, place, nodes.contains(node.x - 1, node.y), nodes.contains(node.x, node.y - 1)});
    place += node.state_count;
  }
}

void plan_rows(Tile& tile, const FeatureMap& features, const RuleFacts& rule) {
  RowPlan row{};
  for (int y = tile.computed.y; y < tile.computed.y + tile.computed.height; ++y) {
    if (tile.rows.empty() || wrapped(y, features.extent().height) % block_side == 0) {
      row.first_span = row.end_span;
      add_spans(tile, y, features, rule);
      row.end_span = static_cast<int>(tile.spans.size());
    }
    row.first_site = row.end_site;
    while (row.end_site < std::ssize(tile.sites) && tile.sites[row.end_site].y == y) ++row.end_site;
    row.first_node = row.end_node;
    while (row.end_node < std::ssize(tile.nodes) && tile.nodes[row.end_node].y == y) ++row.end_node;
    tile.rows.push_back(row);
  }
}

}  // namespace

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleFacts& rule) {
  const Extent extent = grid.stored_extent();
  const int line = line_bytes / rule.value_bytes;
  const int columns = ceil_div(extent.width, row_bytes / rule.value_bytes);
  const int width = round_up(ceil_div(extent.width, columns), line);
  const auto threads = static_cast<int>(
      std::clamp<std::int64_t>(extent.cells() / min_cells_per_thread, 1, grid.device().options().threads));
  const auto tile_height = [&](int rows) { return ceil_div(rows, count_bands(rows, columns, threads)); };
  const int wanted_depth = grid.device().tiling_for(rule.name, rule.value_bytes, extent.cells()).depth;

  TilePlan plan{
      .depth = std::min(setup.max_steps, choose_depth(rule, tile_height(extent.height), wanted_depth)),
      .threads = threads,
      .tiles = {}};
  Margin rim = plan.depth * rule.reach;
  rim.west = round_up(rim.west, line);
  for (const Rows rows : setup.rows.empty() ? std::vector{Rows{0, extent.height}} : setup.rows) {
    const int height = tile_height(rows.count);
    for (int y = rows.first; y < rows.end(); y += height) {
      for (int x = 0; x < extent.width; x += width) {
        Tile& tile = plan.tiles.emplace_back();
        tile.owned = {x, y, std::min(width, extent.width - x), std::min(height, rows.end() - y)};
        tile.computed = tile.owned.grown(rim);
        tile.computed.width = round_up(tile.computed.width, line);
      }
    }
  }
  const SiteIndex sites(extent, setup.sites);
  parallel_for(threads, static_cast<int>(plan.tiles.size()), [&](int i) {
    Tile& tile = plan.tiles[i];
    tile.sites = sites.for_tile(tile.computed, tile.owned);
    add_nodes(tile, grid.nodes());
    plan_rows(tile, grid.features(), rule);
  });
  for (const Tile& tile : plan.tiles) {
    for (const TileNode& node : tile.nodes)
      plan.node_states = std::max(plan.node_states, node.place + node.state_count);
  }
  return plan;
}

}  // namespace stencilsim::cpu
