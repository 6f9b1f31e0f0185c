// Cuts a volume into columns.
#pragma once

#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/march/column.hpp"

namespace stencilsim::march {

/// Which of the columns are wanted, by whether a wall lies within their rim.
enum class Near : std::uint8_t { anything, walls, no_walls };

struct ColumnRequest {
  /// The most cells of a tile, and the number of which its x is a multiple.
  Extent tile;
  int alignment;
  int rim;
  /// The turns of a column beyond its planes.
  int extra_turns;
  /// How many columns are marched at once.
  int workers;
  Near near = Near::anything;
};

struct ColumnCut {
  /// Those that start at one height are together, so that they find one another's rims in a cache.
  std::vector<Column> columns;
  /// About the turns that the busiest worker takes.
  double turns = 0;
};

/// Covers the rows that an engine has to write, but for the blocks that a sparse volume leaves out.
ColumnCut cut_into_columns(const Grid& grid, const EngineSetup& setup, const ColumnRequest& request);

}  // namespace stencilsim::march
