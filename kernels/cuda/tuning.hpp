// The table of tile shapes. No entry changes a result.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/core/rule.hpp"

namespace stencilsim::cuda {

inline constexpr int warp_lanes = 32;
/// One block fills a multiprocessor's 64 Ki registers, at 128 a thread. That holds from Turing on.
inline constexpr int block_warps = 16;
inline constexpr int block_threads = block_warps * warp_lanes;
/// Turing's limit for a block.
inline constexpr int max_shared_bytes = 64 << 10;
/// Tiles start at multiples of this, so that a thread's widest load is aligned.
inline constexpr int tile_alignment = 4;
inline constexpr int max_staged_fields = 4;
/// The most steps of a launch if the rule has step values. Those lie in shared memory: any load from main
/// memory would wait behind the stage's.
inline constexpr int max_steps_with_values = 128;
/// The time to find the neighbours of chained tiles grows as the square of their number.
inline constexpr int max_chained_tiles = 4000;

// What is tried for each grid.
inline constexpr std::array rims{4, 6, 8, 10, 12, 16};
inline constexpr std::array warp_counts{block_warps, 12, 8};

/// The planner's model of time, in microseconds. It is fitted to an H100, and only its ratios matter.
inline constexpr struct {
  /// Each step's barriers.
  double step = 0.2;
  /// A cell's work, for each value that it loads or reads from another.
  double value = 3.9e-6;
  /// The factor on a cell's work in float64, for each unit of the card's own slowness.
  double float64 = 1.6;
  /// A tile with features over a bare one, in work and in moving.
  double featured_work = 2.1;
  double featured_moving = 1.5;
  /// Moving a tile in and out: for the first value, and for each byte.
  double tile = 1.4;
  double byte = 12.5e-6;
  double staged_byte = 5e-6;
  /// A tile's time if two share a multiprocessor, over its time alone.
  double paired = 1.7;
  double launch = 5;
  /// A byte of main memory when all multiprocessors ask at once, and the share of the rims that comes from
  /// there.
  double memory_byte = 56e-6;
  double rim_misses = 0.35;
} costs;

/// The cells that one thread holds. A warp's lanes lie side by side, and the warps above one another.
struct ThreadShape {
  int columns;
  int rows;
};

struct ShapeEntry {
  int value_bytes;
  /// The entry serves variants with up to this many fields.
  int fields;
  ThreadShape usual;
  ThreadShape in_columns;
};

/// The fields take up to about 100 of a thread's registers.
inline constexpr std::array shape_table{
    ShapeEntry{4, 4, {4, 6}, {4, 6}},  ShapeEntry{4, 5, {4, 4}, {2, 8}},   ShapeEntry{4, 6, {4, 4}, {2, 8}},
    ShapeEntry{4, 10, {2, 5}, {2, 5}}, ShapeEntry{4, 12, {2, 4}, {2, 4}},  ShapeEntry{4, 16, {2, 3}, {2, 3}},
    ShapeEntry{4, 24, {1, 4}, {1, 4}}, ShapeEntry{8, 2, {2, 10}, {2, 10}}, ShapeEntry{8, 3, {2, 7}, {2, 7}},
    ShapeEntry{8, 4, {2, 5}, {2, 5}},  ShapeEntry{8, 5, {2, 5}, {2, 5}},   ShapeEntry{8, 6, {2, 4}, {2, 4}},
    ShapeEntry{8, 8, {2, 3}, {2, 3}},  ShapeEntry{8, 12, {1, 4}, {1, 4}},  ShapeEntry{8, 16, {1, 3}, {1, 3}}};

template <class Rule, int V>
inline constexpr ThreadShape thread_shape = [] {
  constexpr Variant variant = Rule::variants[V];
  int fields = 0;
  for (const FieldSpec field : Rule::fields)
    fields += field.used_with(variant.features) && !field.layered ? 1 : 0;
  for (const ShapeEntry& entry : shape_table) {
    if (entry.value_bytes == sizeof(typename Rule::Real) && fields <= entry.fields) {
      const ThreadShape shape = variant.in_columns ? entry.in_columns : entry.usual;
      return ThreadShape{shape.columns, shape.rows + (entry.value_bytes == 4 ? variant.spare_rows : 0)};
    }
  }
  return ThreadShape{1, 3};
}();

}  // namespace stencilsim::cuda
