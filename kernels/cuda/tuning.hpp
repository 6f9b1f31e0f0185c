// The shapes of tiles, and the model of time by which they are chosen. No entry changes a result.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/core/rule.hpp"

namespace stencilsim::cuda {

inline constexpr int warp_lanes = 32;
/// One block fills a multiprocessor's 64 Ki registers, at 128 a thread. That holds from Turing on. Fewer and
/// larger threads would hold more cells, but could not hide their latencies.
inline constexpr int block_warps = 16;
/// Turing's limit for a block.
inline constexpr int max_shared_bytes = 64 << 10;
/// Tiles start at multiples of this, so that a thread's widest load is aligned.
inline constexpr int tile_alignment = 4;
/// Memory moves in sectors.
inline constexpr int sector_bytes = 32;
/// The most fields that TMA brings for a tile.
inline constexpr int max_staged_fields = 8;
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
  /// A unit of a cell's VariantWork.
  double work = 3.4e-6;
  /// The factor on that in float64, for each unit of the card's own slowness.
  double float64 = 1.38;
  /// The factors on the work of a tile with features, and on that of layers that lie in shared memory.
  double featured = 1.4;
  double banked_layers = 1.7;
  /// Four warps issue at once. Too few wait for their own results, as if there were this many.
  double least_warps = 10;
  /// Loading a room, and a step of its sites.
  double room = 1.5;
  double sites = 0.7;
  /// A step of a tile's nodes: for its barriers, each branch and each state.
  double nodes = 0.4;
  double branch = 1.2e-3;
  double node_state = 120e-6;
  /// Moving a tile in and out: for the first value, for each word of a warp, and for each byte.
  double tile = 3.2;
  double word = 1.3e-3;
  double byte = 3e-6;
  /// In place of `tile` and `byte`, if all of a tile's fields come through the stage.
  double staged_tile = 1.4;
  double staged_byte = 5e-6;
  /// In place of `byte` for the other tiles of such a plan, which find the cache taken and memory busy.
  double crowded_byte = 55e-6;
  /// A tile's time if two share a multiprocessor, over its time alone.
  double paired = 1.35;
  /// The factor on the slowest chained tile, if it may have to wait for a block.
  double queued = 1.2;
  /// The factor on a tile that shares sectors with a neighbour, once the grid fills this share of the cache.
  double shared_sectors = 1.06;
  double crowded_cache = 0.75;
  double launch = 5;
  /// A byte of main memory when all multiprocessors ask at once, and the share of the rims that comes from
  /// there.
  double memory_byte = 59e-6;
  double rim_misses = 0.2;
} timings{};

/// 0 for a rule without step values. One with many states how many steps fit.
template <class Rule>
inline constexpr int steps_with_values = [] {
  if constexpr (requires { Rule::steps_with_values; }) return Rule::steps_with_values;
  return HasStepValues<Rule> ? max_steps_with_values : 0;
}();

template <class Rule>
inline constexpr bool has_tuned_shapes = sizeof(typename Rule::Real) == 4 && Rule::variants[0].tuned.rows > 0;

struct ShapeEntry {
  int value_bytes;
  /// The entry serves variants with up to this many fields.
  int fields;
  ThreadShape shape;
};

/// The fields take up to about 100 of a thread's 128 registers.
inline constexpr std::array shape_table{
    ShapeEntry{4, 4, {4, 6}},  ShapeEntry{4, 6, {4, 4}},  ShapeEntry{4, 10, {2, 5}},
    ShapeEntry{4, 12, {2, 4}}, ShapeEntry{4, 16, {2, 3}}, ShapeEntry{4, 24, {1, 4}},
    ShapeEntry{8, 2, {2, 10}}, ShapeEntry{8, 3, {2, 7}},  ShapeEntry{8, 5, {2, 5}},
    ShapeEntry{8, 6, {2, 4}},  ShapeEntry{8, 8, {2, 3}},  ShapeEntry{8, 12, {1, 4}}};

/// A warp's lanes lie side by side, and the warps above one another. A generated rule brings its `shapes`.
template <class Rule, int V>
inline constexpr ThreadShape thread_shape = [] {
  constexpr Variant variant = Rule::variants[V];
  if constexpr (requires { Rule::shapes; }) return Rule::shapes[V];
  if (has_tuned_shapes<Rule>) return variant.tuned;
  int fields = 0;
  for (const FieldSpec field : Rule::fields)
    fields += field.used_with(variant.features) && !field.layered ? 1 : 0;
  for (const ShapeEntry& entry : shape_table) {
    if (entry.value_bytes == sizeof(typename Rule::Real) && fields <= entry.fields) return entry.shape;
  }
  return ThreadShape{1, 3};
}();

}  // namespace stencilsim::cuda
