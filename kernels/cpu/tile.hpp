// A tile of the CPU engine, with all that its sweep does in each row worked out ahead.
#pragma once

#include <span>
#include <vector>

#include "kernels/cpu/tile_kernel.hpp"

namespace stencilsim::cpu {

/// A part of one of a tile's lists.
struct Stretch {
  int first = 0;
  int end = 0;

  bool operator==(const Stretch&) const = default;

  template <class T>
  [[nodiscard]] std::span<const T> of(const std::vector<T>& list) const {
    return {list.data() + first, list.data() + end};
  }
};

/// One call of a loop.
struct Task {
  Loop loop;
  /// Columns, or places in a list.
  Stretch range;
  /// Counted from the start of its band.
  std::int16_t first_row = 0;
  std::int16_t rows = 1;
  /// The rows beyond those that the step has to yield, which its later passes need of this one.
  std::int16_t south_rim = 0;
  std::int16_t north_rim = 0;
  bool is_over_list = false;

  bool operator==(const Task&) const = default;
};

/// Cells of one array that go from the grid into a row of the ring, or back. They come in pieces of equal
/// length, which lie side by side in the ring.
struct Move {
  /// In the field, at the first row of the blocks. It is negative for scratch, which is cleared.
  std::int64_t index;
  /// The distances in the field to the next row, and to the next piece.
  int row_stride;
  int piece_stride;
  /// In the ring's row.
  int place;
  std::int16_t field;
  std::int16_t length;
  std::int16_t pieces;
};

struct RowPlan {
  Stretch loads;
  Stretch stores;
  Stretch nodes;
  /// The rows from the first of its blocks to this one.
  int in_block = 0;
  /// The tasks that follow the loads.
  Stretch preparation;
};

/// For each row that a tile computes, and each of its cache lines, the variant that runs there.
class VariantMap {
 public:
  VariantMap(Rows rows, int lines)
      : first_(rows.first), lines_(lines), variants_(std::size_t(rows.count) * lines) {}

  [[nodiscard]] std::span<std::uint8_t> row(int y) { return {&variants_[(y - first_) * lines_], lines_}; }
  [[nodiscard]] std::span<const std::uint8_t> row(int y) const {
    return {&variants_[(y - first_) * lines_], lines_};
  }

 private:
  int first_;
  std::size_t lines_;
  std::vector<std::uint8_t> variants_;
};

struct Tile {
  Region owned;
  /// With the rim of the deepest launch, and as wide as whole cache lines.
  Region computed;
  /// The part of that which is stepped. Beyond a wall, cells are only loaded.
  Region stepped;
  /// Whether its rows are fetched ahead, from beyond the thread's own cache.
  bool prefetches = true;
  std::vector<RowPlan> rows;
  /// For each of `band_starts`: the tasks of a step whose first pass takes the band from that row northward.
  std::vector<Stretch> bands;
  Rows band_starts;
  std::vector<Task> tasks;
  std::vector<Move> moves;
  /// By the pass that they follow, and then by rows.
  std::vector<Site> sites;
  std::vector<TileNode> nodes;

  [[nodiscard]] Rows computed_rows() const { return {computed.y, computed.height}; }
  [[nodiscard]] Rows stepped_rows() const { return {stepped.y, stepped.height}; }
  [[nodiscard]] RowPlan& row(int y) { return rows[y - computed.y]; }
  [[nodiscard]] const RowPlan& row(int y) const { return rows[y - computed.y]; }
  [[nodiscard]] std::span<const Task> tasks_of_band(int y) const {
    return bands[y - band_starts.first].of(tasks);
  }
};

}  // namespace stencilsim::cpu
