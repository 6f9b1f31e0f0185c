// The rows of a tile that are in flight, kept in the cache, and their way in from the grid and out again.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "kernels/core/engine.hpp"
#include "kernels/cpu/tile_plan.hpp"

namespace stencilsim::cpu {

template <class Rule>
class RowRing {
 public:
  using Real = typename Rule::Real;
  static constexpr int line = line_bytes / sizeof(Real);
  /// From one field to the next within a row: an odd number of lines, so that rows share no cache sets.
  static constexpr int field_stride =
      (((row_bytes + 2 * max_rim * static_cast<int>(sizeof(Real))) / line_bytes) | 1) * line;

  static constexpr int layer_stride = layered_count<Rule> * field_stride;

  RowRing(Device& host, int rows, int layers, int node_states)
      : rows_(rows),
        row_stride_(((first_layered<Rule> + layered_count<Rule> * layers) | 1) * field_stride),
        node_stride_(node_states),
        values_(host, rows * row_stride_ + 2 * max_rim),
        node_states_(host, rows * node_stride_) {}

  /// The ring's rows are used in turn: a slot counts from 0 to size(), and starts again.
  [[nodiscard]] int size() const { return rows_; }
  /// Reads beside a row find other rows, or padding. What comes of them stays in the rim.
  [[nodiscard]] Real* row(int slot) { return values_.data() + max_rim + slot * row_stride_; }
  [[nodiscard]] Real* states_of(const TileNode& node, int slot) {
    return node_states_.data() + slot * node_stride_ + node.place;
  }

  void load(const Launch<Rule>& launch, const Tile& tile, int y, int slot) {
    const int source_row = wrapped(y, launch.extent.height);
    for (int column = 0, count = 0; column < tile.computed.width; column += count) {
      const int x = wrapped(tile.computed.x + column, launch.extent.width);
      count = std::min(tile.computed.width - column, launch.extent.width - x);
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (FieldOf<Rule, F, 0>::loaded)
          copy(launch.in[F] + launch.template index<F>(x, source_row), count,
               row(slot) + F * field_stride + column);
      });
    }
    const RowPlan& plan = tile.row(y);
    for (const BlockRun& run : plan.loads.of(tile.runs)) {
      copy(run.index < 0 ? zeros : launch.in[run.field] + run.index + plan.in_block, run.count,
           row(slot) + run.array * field_stride + run.column);
    }
    if constexpr (HasNodes<Rule>) {
      for (const TileNode& node : plan.nodes.of(tile.nodes))
        copy(launch.in[node_field<Rule>] + node.first_state, node.state_count, states_of(node, slot));
    }
  }

  void store(const Launch<Rule>& launch, const Tile& tile, int y, int slot) {
    const Real* const owned = row(slot) + (tile.owned.x - tile.computed.x);
    for_constants<field_count<Rule>>([&]<int F>() {
      if constexpr (FieldOf<Rule, F, 0>::stored)
        copy(owned + F * field_stride, tile.owned.width,
             launch.out[F] + launch.template index<F>(tile.owned.x, y));
    });
    if (Rule::fields[watched_field<Rule>].used_with(tile.features))
      watch(launch, owned + watched_field<Rule> * field_stride, tile.owned, y);
    const RowPlan& plan = tile.row(y);
    for (const BlockRun& run : plan.stores.of(tile.runs)) {
      copy(row(slot) + run.array * field_stride + run.column, run.count,
           launch.out[run.field] + run.index + plan.in_block);
    }
    if constexpr (HasNodes<Rule>) {
      for (const TileNode& node : plan.nodes.of(tile.nodes)) {
        if (tile.owned.contains(node.x, y))
          copy(states_of(node, slot), node.state_count, launch.out[node_field<Rule>] + node.first_state);
      }
    }
  }

  /// Asks for one of several parts of the rows that the next load and store will touch. Spread over the steps
  /// between, their way from memory costs no time.
  STENCILSIM_INLINE static void prefetch(const Launch<Rule>& launch, const Tile& tile, int load_y,
                                         int store_y, int part, int parts) {
    const int first = std::max(0, tile.computed.x);
    const int lines =
        ceil_div(std::min(launch.extent.width, tile.computed.x + tile.computed.width) - first, line);
    const std::int64_t to_load = launch.layouts[0].in_rows(first, wrapped(load_y, launch.extent.height));
    const std::int64_t to_store =
        launch.layouts[0].in_rows(first, std::clamp(store_y, 0, launch.extent.height - 1));
    for (std::int64_t i = part; i < lines; i += parts) {
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (FieldOf<Rule, F, 0>::loaded)
          __builtin_prefetch(launch.in[F] + to_load + i * line, 0, 2);
        if constexpr (FieldOf<Rule, F, 0>::stored)
          __builtin_prefetch(launch.out[F] + to_store + i * line, 0, 2);
      });
    }
  }

 private:
  static constexpr Real zeros[block_side]{};

  static void copy(const Real* from, int count, Real* to) {
    // A size known to the compiler becomes a few vector moves, in place of a call.
    if (count == block_side) {
      std::memcpy(to, from, block_side * sizeof(Real));
    } else {
      std::memcpy(to, from, count * sizeof(Real));
    }
  }

  static void watch(const Launch<Rule>& launch, const Real* values, Region owned, int y) {
    Tag<Real> faults = 0;
    for (int i = 0; i < owned.width; ++i) faults |= std::isfinite(values[i]) ? 0 : 1;
    if (faults == 0) return;
    const Real* bad = std::find_if_not(values, values + owned.width, [](Real v) { return std::isfinite(v); });
    const Fault::Key key =
        launch.fault_at(launch.first_step + launch.steps, owned.x + static_cast<int>(bad - values), y);
    const std::atomic_ref<Fault::Key> first(*launch.fault);
    for (Fault::Key seen = first.load(); key < seen && !first.compare_exchange_weak(seen, key);) {
    }
  }

  int rows_;
  std::ptrdiff_t row_stride_;
  std::ptrdiff_t node_stride_;
  Buffer<Real> values_;
  Buffer<Real> node_states_;
};

}  // namespace stencilsim::cpu
