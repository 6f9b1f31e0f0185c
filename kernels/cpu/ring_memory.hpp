// The memory in which one thread keeps the rows of a tile that are in flight.
#pragma once

#include <vector>

#include "kernels/cpu/tile_plan.hpp"

namespace stencilsim::cpu {

/// The rows that a sweep takes at a time. With more, the rows of one step overflow the first-level cache.
inline constexpr int sweep_rows = 2;

/// The distance from one field to the next in a row of a ring. It is an odd number of cache lines, so that
/// rows share no cache sets.
constexpr int ring_field_stride(int value_bytes) {
  return (((row_bytes + 2 * max_rim * value_bytes) / line_bytes) | 1) * (line_bytes / value_bytes);
}

/// Columns of a row, in whole cache lines, with cells that have one tag in the key of a Keyed pass.
struct KeyRun {
  int field;
  int tag;
  int begin;
  int end;
  /// Whether all the cells have it.
  bool is_pure;
};

/// One row of a ring.
struct RingRow {
  /// Reads beside a row find other rows, or padding. What comes of them stays in the rim.
  std::byte* values;
  std::byte* node_states;
  std::vector<KeyRun> key_runs = {};

  /// Adds the runs of the tags that a field holds in a span.
  template <class Real>
  void find_key_runs(int field, Span span);
};

class RingMemory {
 public:
  /// A ring of `rows` rows, which are used in turn.
  RingMemory(const Grid& grid, const RuleSpec& rule, const TilePlan& plan, int rows);

  /// The ring's row for each row of a tile, counted from the first that it computes. A pass may look up to
  /// max_rim rows beyond the tile.
  [[nodiscard]] RingRow* const* rows() { return of_tile_rows_.data() + max_rim; }
  /// Room to list the cache lines that the next rows are loaded from and stored to.
  [[nodiscard]] std::vector<const void*>& coming_lines() { return coming_lines_; }

 private:
  Buffer<std::byte> values_;
  Buffer<std::byte> node_states_;
  std::vector<RingRow> rows_;
  std::vector<RingRow*> of_tile_rows_;
  std::vector<const void*> coming_lines_;
};

}  // namespace stencilsim::cpu
