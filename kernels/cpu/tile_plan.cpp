#include "kernels/cpu/tile_plan.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace stencilsim::cpu {
namespace {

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
      if (tile.rows.empty() || row.in_block == 0) row.spans = add_spans(tile, y, row.spans);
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
  Stretch add_spans(Tile& tile, int y, Stretch of_last_row) const {
    std::vector<Span> spans;
    for (int column = 0; column < tile.computed.width; column += line_) {
      const int variant = rule_.variant_for(grid_.features().within({tile.computed.x + column, y, line_, 1}));
      if (column == 0 || spans.back().variant != variant) spans.push_back({column, column, variant});
      spans.back().end = column + line_;
    }
    if (std::ranges::equal(spans, of_last_row.of(tile.spans))) return of_last_row;
    tile.spans.insert(tile.spans.end(), spans.begin(), spans.end());
    return {of_last_row.end, static_cast<int>(tile.spans.size())};
  }

  /// For each line of the rows from y to the end of its block: the features whose fields are used there.
  [[nodiscard]] std::vector<Features> used_features(const Tile& tile, int y) const {
    std::vector<Features> used(tile.computed.width / line_,
                               std::ranges::find_if(rule_.fields, &FieldSpec::stored)->feature);
    const auto add = [&](int row, int beside, Features which) {
      for (const Span& span : tile.row(row).spans.of(tile.spans)) {
        const int end = std::min<int>(static_cast<int>(used.size()), span.end / line_ + beside);
        for (int i = std::max(0, span.begin / line_ - beside); i < end; ++i)
          used[i] |= rule_.variants[span.variant].features & which;
      }
    };
    add(y, 0, rule_.variants.back().features);
    const int reach = rule_.reach.widest();
    const Rows near = Rows{y - reach, block_side + 2 * reach} & Rows{tile.computed.y, tile.computed.height};
    for (int row = near.first; row < near.end() && rule_.read_beyond != 0; ++row) {
      if (row == near.first || tile.row(row).spans.first != tile.row(row - 1).spans.first)
        add(row, ceil_div(reach, line_), rule_.read_beyond);
    }
    return used;
  }

  Stretch add_loads(Tile& tile, int y) const {
    const std::vector<Features> used = used_features(tile, y);
    const auto first = static_cast<int>(tile.runs.size());
    for (int f = 0; f < std::ssize(rule_.fields); ++f) {
      const FieldSpec field = rule_.fields[f];
      if (field.feature == 0 || field.role == Role::result) continue;
      for (int begin = 0, end = 0; begin < std::ssize(used); begin = ++end) {
        while (end < std::ssize(used) && field.used_with(used[end])) ++end;
        add_runs(tile, f, y, begin * line_, end * line_, true);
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
  int line_ = line_bytes / rule_.value_bytes;
  std::vector<FieldShape> shapes_;
};

}  // namespace

TilePlan plan_tiles(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
  const SiteIndex sites(grid.stored_extent(), setup.sites);
  const TileCut cut = cut_into_tiles(grid, setup, rule);
  const int line = line_bytes / rule.value_bytes;
  Margin rim = cut.depth * rule.reach;
  rim.west = round_up(rim.west, line);
  TilePlan plan{cut.depth, std::min(cut.threads, static_cast<int>(cut.shares.size())), {}, {}};
  for (const std::vector<Region>& share : cut.shares) {
    const auto first = static_cast<int>(plan.tiles.size());
    for (const Region owned : share) {
      Tile& tile = plan.tiles.emplace_back();
      tile.owned = owned;
      // A sweep over a few rows loads most of them before it has passes to hide a fetch behind.
      tile.prefetches = !cut.is_cached && owned.height > max_rim;
      tile.computed = owned.grown(rim);
      tile.computed.width = round_up(tile.computed.width, line);
    }
    plan.shares.push_back({first, static_cast<int>(plan.tiles.size())});
  }
  const RowPlanner planner(grid, rule);
  parallel_for(plan.threads, static_cast<int>(plan.tiles.size()), [&](int i) {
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
