// What the host and the GPU's marching kernel agree on.
#pragma once

#include "kernels/core/fault.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/generated/cell_noise.hpp"
#include "kernels/march/column.hpp"

namespace stencilsim::march {

/// How a block holds its tile. A warp is as wide as the tile, and a thread has a patch of cells.
struct MarchShape {
  int value_bytes;
  int columns;
  int rows;
  int warps;
  /// The cells of a row that move at once: `columns`, or 1 if the grid's width is no multiple of that.
  int piece;
  /// See Pipeline.
  int rim;
  int lag;
  /// The loaded sheets, and the planes of each that are on their way through shared memory. With 0 they are
  /// loaded directly.
  int loads;
  int ahead;
  /// The planes that stay there afterwards, in place of registers.
  int parked;
  /// The planes of which warps show each other their outer rows. If shared memory is too small, those
  /// `spill`.
  int edges;
  bool spills;

  [[nodiscard]] constexpr int threads() const { return 32 * warps; }
  [[nodiscard]] constexpr int rim_x() const { return (rim + columns - 1) / columns * columns; }
  [[nodiscard]] constexpr int own_width() const { return 32 * columns - 2 * rim_x(); }
  [[nodiscard]] constexpr int own_height() const { return warps * rows - 2 * rim; }
  [[nodiscard]] constexpr int sides() const { return rows > 1 ? 2 : 1; }
  [[nodiscard]] constexpr int row_bytes() const { return threads() * columns * value_bytes; }
  [[nodiscard]] constexpr int load_bytes() const {
    return ahead > 0 ? (loads * ahead + parked) * rows * row_bytes() : 0;
  }
  /// Even and odd turns have their own, so that one barrier serves a turn.
  [[nodiscard]] constexpr int edge_bytes() const { return 2 * edges * sides() * row_bytes(); }
  [[nodiscard]] constexpr int shared_bytes() const { return load_bytes() + (spills ? 0 : edge_bytes()); }
};

struct MarchRound {
  const Column* columns;
  int column_count;
  /// The stored cells.
  int width;
  int plane_rows;
  int rows;
  /// Of the fields that cover the grid, that lie at walls, and that lie in the filled blocks.
  Layout layouts[3];
  /// See Series.
  int first_row;
  int first_own_row;
  int own_rows;
  int first_step;
  int end_step;
  Fault::Key* fault;
  generated::CellNoise noise;
  /// Room for each block's edges, if they spill.
  char* spilled_edges;
};

}  // namespace stencilsim::march
