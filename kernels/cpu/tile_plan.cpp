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

int choose_depth(const RuleSpec& rule, int tile_height, int forced) {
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

void add_nodes(Tile& tile, const NodeList& nodes) {
  for (int place = 0; const ListedNode& node : nodes.for_tile(tile.computed)) {
    if (!tile.nodes.empty() && tile.nodes.back().y != node.y) place = 0;
    tile.nodes.push_back(
        {node, place, nodes.contains(node.x - 1, node.y), nodes.contains(node.x, node.y - 1)});
    place += node.state_count;
  }
}

/// The items of a list by rows that come after those of the row before.
template <class T>
Stretch next_row(const std::vector<T>& list, Stretch before, int y) {
  Stretch row{before.end, before.end};
  while (row.end < std::ssize(list) && list[row.end].y == y) ++row.end;
  return row;
}

class RowPlanner {
 public:
  RowPlanner(const Grid& grid, const RuleSpec& rule) : grid_(grid), rule_(rule) {
    for (const FieldSpec field : rule.fields) shapes_.push_back(grid.shape(field));
  }

  void plan(Tile& tile) const {
    RowPlan row;
    for (int y = tile.computed.y; y < tile.computed.y + tile.computed.height; ++y) {
      row.in_block = wrapped(y, grid_.stored_extent().height) % block_side * block_side;
      if (tile.rows.empty() || row.in_block == 0) row.spans = add_spans(tile, y);
      row.sites = next_row(tile.sites, row.sites, y);
      row.nodes = next_row(tile.nodes, row.nodes, y);
      tile.rows.push_back(row);
    }
    for (int y = tile.computed.y; RowPlan & planned : tile.rows) {
      if (y == tile.computed.y || planned.in_block == 0) {
        row.loads = add_loads(tile, y);
        row.stores = add_stores(tile, y);
      }
      planned.loads = row.loads;
      planned.stores = row.stores;
      ++y;
    }
  }

 private:
  Stretch add_spans(Tile& tile, int y) const {
    const auto first = static_cast<int>(tile.spans.size());
    const int line = line_bytes / rule_.value_bytes;
    for (int column = 0; column < tile.computed.width; column += line) {
      const int variant =
          cheapest_variant(rule_.variants, grid_.features().within({tile.computed.x + column, y, line, 1}));
      if (column == 0 || tile.spans.back().variant != variant)
        tile.spans.push_back({column, column, variant});
      tile.spans.back().end = column + line;
      tile.features |= rule_.variants[variant].features;
    }
    return {first, static_cast<int>(tile.spans.size())};
  }

  Stretch add_loads(Tile& tile, int y) const {
    const Features everywhere = tile.features & rule_.read_beyond;
    const auto first = static_cast<int>(tile.runs.size());
    for (int f = 0; f < std::ssize(rule_.fields); ++f) {
      const FieldSpec field = rule_.fields[f];
      if (field.feature == 0 || field.role == Role::result) continue;
      for (const Span& span : tile.row(y).spans.of(tile.spans)) {
        if (field.used_with(rule_.variants[span.variant].features | everywhere))
          add_runs(tile, f, y, span.begin, span.end, true);
      }
    }
    return {first, static_cast<int>(tile.runs.size())};
  }

  Stretch add_stores(Tile& tile, int y) const {
    const auto first = static_cast<int>(tile.runs.size());
    const int begin = tile.owned.x - tile.computed.x;
    for (int f = 0; f < std::ssize(rule_.fields); ++f) {
      if (const FieldSpec field = rule_.fields[f]; field.feature != 0 && field.stored() && !field.in_nodes)
        add_runs(tile, f, y, begin, begin + tile.owned.width, false);
    }
    return {first, static_cast<int>(tile.runs.size())};
  }

  void add_runs(Tile& tile, int field, int y, int begin, int end, bool also_if_absent) const {
    const auto [width, height] = grid_.stored_extent();
    const FieldShape& shape = shapes_[field];
    const int layered = rule_.layered_count();
    const auto small = [](int number) { return static_cast<std::int16_t>(number); };
    for (int column = begin, count = 0; column < end; column += count) {
      const int x = wrapped(tile.computed.x + column, width);
      count = std::min({end - column, width - x, block_side - x % block_side});
      const std::int64_t index = shape.layout.in_blocks(x, wrapped(y, height) / block_side * block_side);
      for (int layer = 0; layer < shape.layers && (also_if_absent || shape.layout.stores(index)); ++layer) {
        tile.runs.push_back(
            {rule_.fields[field].role == Role::scratch ? -1 : index + layer * shape.layer_size, small(field),
             small(field + layer * layered), small(column), small(count)});
      }
    }
  }

  const Grid& grid_;
  const RuleSpec& rule_;
  std::vector<FieldShape> shapes_;
};

}  // namespace

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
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
  const RowPlanner planner(grid, rule);
  parallel_for(threads, static_cast<int>(plan.tiles.size()), [&](int i) {
    Tile& tile = plan.tiles[i];
    tile.sites = sites.for_tile(tile.computed, tile.owned);
    add_nodes(tile, grid.nodes());
    planner.plan(tile);
  });
  for (const Tile& tile : plan.tiles) {
    for (const TileNode& node : tile.nodes)
      plan.node_states = std::max(plan.node_states, node.place + node.state_count);
  }
  return plan;
}

}  // namespace stencilsim::cpu
