#include "kernels/march/column_cut.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/generated/rule_program.hpp"

namespace stencilsim::march {
namespace {

/// The largest size of equal parts that is a multiple of `unit`, and at most `most`.
int even_size(int length, int most, int unit) {
  return round_up(ceil_div(length, ceil_div(length, most)), unit);
}

/// Appends a tile's runs of filled planes. It goes on through a gap that is shorter than a new start.
void add_filled(const Grid& grid, const Column& whole, int extra_turns, std::vector<Column>& columns) {
  const std::size_t earlier = columns.size();
  for (int z = whole.z; z < whole.z + whole.depth; ++z) {
    const Region tile{whole.x, z * grid.slab().plane + whole.y, whole.width, whole.height};
    if ((grid.features().within(tile) & generated::filled) == 0) continue;
    if (columns.size() == earlier || z - columns.back().z - columns.back().depth > extra_turns)
      columns.emplace_back(whole).z = z;
    columns.back().depth = z + 1 - columns.back().z;
  }
}

std::vector<Column> longest_columns(const Grid& grid, const EngineSetup& setup,
                                    const ColumnRequest& request) {
  const Extent plane{grid.extent().width, grid.slab().plane};
  const Extent tile{even_size(plane.width, request.tile.width, request.alignment),
                    even_size(plane.height, request.tile.height, 1)};
  const bool is_sparse = (setup.program->variants.front().features & generated::filled) != 0;
  std::vector<Column> columns;
  for (const Rows rows :
       setup.rows.empty() ? std::vector{Rows{0, grid.stored_extent().height}} : setup.rows) {
    for (int y = 0; y < plane.height; y += tile.height) {
      for (int x = 0; x < plane.width; x += tile.width) {
        const Column whole{x,
                           y,
                           rows.first / plane.height,
                           std::min(tile.width, plane.width - x),
                           std::min(tile.height, plane.height - y),
                           rows.count / plane.height};
        is_sparse ? add_filled(grid, whole, request.extra_turns, columns) : columns.push_back(whole);
      }
    }
  }
  return columns;
}

/// The turns of the busiest worker, if no column is deeper than this.
double turns_with(const std::vector<Column>& longest, int depth, const ColumnRequest& request) {
  double count = 0;
  double planes = 0;
  for (const Column& column : longest) {
    count += ceil_div(column.depth, depth);
    planes += column.depth;
  }
  // All but the last wave are of the mean depth.
  return (std::ceil(count / request.workers) - 1) * (planes / count + request.extra_turns) + depth +
         request.extra_turns;
}

}  // namespace

ColumnCut cut_into_columns(const Grid& grid, const EngineSetup& setup, const ColumnRequest& request) {
  constexpr int most_parts = 64;
  const std::vector<Column> longest = longest_columns(grid, setup, request);
  if (longest.empty()) return {};
  const int deepest = std::ranges::max(longest, {}, &Column::depth).depth;
  ColumnCut cut{{}, HUGE_VAL};
  int best = deepest;
  for (int parts = 1; parts <= deepest; parts += 1 + parts / most_parts) {
    const double turns = turns_with(longest, ceil_div(deepest, parts), request);
    if (turns < cut.turns) std::tie(cut.turns, best) = std::pair(turns, ceil_div(deepest, parts));
  }
  for (Column column : longest) {
    const Rows planes{column.z, column.depth};
    for (int parts = ceil_div(planes.count, best), part = 0; part < parts; ++part) {
      column.z = planes.part(part, parts).first;
      column.depth = planes.part(part, parts).count;
      cut.columns.push_back(column);
    }
  }
  std::ranges::stable_sort(cut.columns, {}, &Column::z);
  return cut;
}

}  // namespace stencilsim::march
