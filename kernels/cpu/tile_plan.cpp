#include "kernels/cpu/tile_plan.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"
#include "kernels/cpu/tile_cut.hpp"
#include "kernels/cpu/tile_moves.hpp"
#include "kernels/cpu/tile_tasks.hpp"

namespace stencilsim::cpu {
namespace {

template <class Property>
int first_field(const RuleSpec& rule, Property property) {
  return static_cast<int>(std::ranges::find_if(rule.fields, property) - rule.fields.begin());
}

Region overlap(Region a, Region b) {
  const Rows columns = Rows{a.x, a.width} & Rows{b.x, b.width};
  const Rows rows = Rows{a.y, a.height} & Rows{b.y, b.height};
  return {columns.first, rows.first, columns.count, rows.count};
}

Tile tile_around(Region owned, int depth, const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
  const int line = line_bytes / rule.value_bytes;
  const auto grown = [&](Region region, Margin rim) {
    rim.west = round_up(rim.west, line);
    region = region.grown(rim);
    region.width = round_up(region.width, line);
    return region;
  };
  const Region with_rim = grown(owned, depth * rule.reach);
  const auto [walls_x, walls_y] = walls_of(grid, setup);
  const auto [width, height] = grid.stored_extent();
  const Region within_walls{walls_x ? 0 : with_rim.x, walls_y ? 0 : with_rim.y,
                            walls_x ? round_up(width, line) : with_rim.width,
                            walls_y ? height : with_rim.height};
  Tile tile;
  tile.owned = owned;
  tile.stepped = overlap(with_rim, within_walls);
  tile.computed = overlap(with_rim, grown(within_walls, rule.reach));
  return tile;
}

void add_nodes(Tile& tile, const NodeList& nodes) {
  for (int place = 0; const ListedNode& node : nodes.for_tile(tile.computed)) {
    Stretch& of_row = tile.row(node.y).nodes;
    const auto index = static_cast<int>(tile.nodes.size());
    if (of_row.end == 0) {
      of_row.first = index;
      place = 0;
    }
    of_row.end = index + 1;
    tile.nodes.push_back(
        {node, place, nodes.contains(node.x + 1, node.y), nodes.contains(node.x, node.y + 1)});
    place += node.state_count;
  }
}

VariantMap map_variants(const Tile& tile, const Grid& grid, const RuleSpec& rule) {
  const int line = line_bytes / rule.value_bytes;
  const Region computed = tile.computed;
  VariantMap variants(tile.computed_rows(), computed.width / line);
  for (int y = computed.y; y < computed.y + computed.height; ++y) {
    if (y > computed.y && wrapped(y, grid.stored_extent().height) % block_side != 0) {
      std::ranges::copy(variants.row(y - 1), variants.row(y).begin());
      continue;
    }
    for (int x = computed.x; std::uint8_t& variant : variants.row(y)) {
      variant = static_cast<std::uint8_t>(rule.variant_for(grid.features().within({x, y, line, 1})));
      x += line;
    }
  }
  return variants;
}

}  // namespace

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule,
                    const TileKernel& kernel) {
  const SiteIndex sites(grid.stored_extent(), setup.sites);
  const TileCut cut = cut_into_tiles(grid, setup, rule, kernel.step_lag);
  TilePlan plan{.depth = cut.depth,
                .threads = std::min(cut.threads, static_cast<int>(cut.shares.size())),
                .band_rows = cut.band_rows,
                .first_lag = kernel.tallest_reach(),
                .step_lag = kernel.step_lag,
                .store_lag = kernel.passes.back().lag,
                .watched_field = first_field(rule, &FieldSpec::stored),
                .node_field = first_field(rule, &FieldSpec::in_nodes)};
  for (const std::vector<Region>& share : cut.shares) {
    const auto first = static_cast<int>(plan.tiles.size());
    for (const Region owned : share) {
      Tile& tile = plan.tiles.emplace_back(tile_around(owned, cut.depth, grid, setup, rule));
      // A sweep over a few rows loads most of them before it has passes to hide a fetch behind.
      tile.prefetches = !cut.is_cached && owned.height > 2 * block_side;
    }
    plan.shares.push_back({first, static_cast<int>(plan.tiles.size())});
  }
  parallel_for(plan.threads, static_cast<int>(plan.tiles.size()), [&](int i) {
    Tile& tile = plan.tiles[i];
    tile.rows.resize(tile.computed.height);
    tile.sites = sites.for_tile(tile.computed, tile.owned);
    add_nodes(tile, grid.nodes());
    const VariantMap variants = map_variants(tile, grid, rule);
    plan_moves(tile, variants, grid, rule);
    plan_tasks(tile, variants, rule, kernel, plan.band_rows);
  });
  for (const Tile& tile : plan.tiles) {
    plan.largest = {std::max(plan.largest.width, tile.computed.width),
                    std::max(plan.largest.height, tile.computed.height)};
    for (const TileNode& node : tile.nodes)
      plan.node_states = std::max(plan.node_states, node.place + node.state_count);
  }
  return plan;
}

}  // namespace stencilsim::cpu
