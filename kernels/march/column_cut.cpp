#include "kernels/march/column_cut.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "kernels/generated/rule_program.hpp"

namespace stencilsim::march {
namespace {

/// The largest size of equal parts that is a multiple of `unit`, and at most `most`.
int even_size(int length, int most, int unit) {
  return round_up(ceil_div(length, ceil_div(length, most)), unit);
}

bool has_wall_near(const Grid& grid, const Column& tile, int z, int rim) {
  const int plane = grid.slab().plane;
  const Rows rows{tile.y - rim, tile.height + 2 * rim};
  return std::ranges::any_of(std::array{-plane, 0, plane}, [&](int shift) {
    const Rows part = Rows{rows.first + shift, rows.count} & Rows{0, plane};
    const Region region{tile.x - rim, z * plane + part.first, tile.width + 2 * rim, part.count};
    return (grid.features().within(region) & generated::at_walls) != 0;
  });
}

/// For each plane of a column, whether it has to be marched with the walls. A gap that is hardly longer than
/// a new start counts as walled.
std::vector<bool> walled_planes(const Grid& grid, const Column& whole, const ColumnRequest& request) {
  std::vector<bool> is_walled(whole.depth);
  std::optional<int> last;
  for (int z = -request.rim; z < whole.depth + request.rim; ++z) {
    if (!has_wall_near(grid, whole, whole.z + z, request.rim)) continue;
    const int first = last && z - *last < 2 * (request.rim + request.extra_turns) ? *last : z - request.rim;
    for (int i = std::max(first, 0); i <= std::min(z + request.rim, whole.depth - 1); ++i)
      is_walled[i] = true;
    last = z;
  }
  return is_walled;
}

/// Appends a tile's runs of wanted planes. It goes on through an empty gap that is shorter than a new start.
void add_wanted(const Grid& grid, const Column& whole, Features needed, const ColumnRequest& request,
                std::vector<Column>& columns) {
  const std::vector<bool> is_walled =
      request.near == Near::anything ? std::vector<bool>() : walled_planes(grid, whole, request);
  bool goes_on = false;
  for (int z = whole.z; z < whole.z + whole.depth; ++z) {
    const bool is_wanted = is_walled.empty() || is_walled[z - whole.z] == (request.near == Near::walls);
    goes_on = goes_on && is_wanted && z - columns.back().z - columns.back().depth <= request.extra_turns;
    const Region tile{whole.x, z * grid.slab().plane + whole.y, whole.width, whole.height};
    if (!is_wanted || (needed != 0 && (grid.features().within(tile) & needed) == 0)) continue;
    if (!std::exchange(goes_on, true)) columns.emplace_back(whole).z = z;
    columns.back().depth = z + 1 - columns.back().z;
  }
}

std::vector<Column> longest_columns(const Grid& grid, const EngineSetup& setup,
                                    const ColumnRequest& request) {
  const Extent plane{grid.extent().width, grid.slab().plane};
  const Extent tile{even_size(plane.width, request.tile.width, request.alignment),
                    even_size(plane.height, request.tile.height, 1)};
  const Features needed = setup.program->variants.front().features & generated::filled;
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
        add_wanted(grid, whole, needed, request, columns);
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
