// The rows of a tile that are in flight, kept in the cache, and their way in from the grid and out again.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "kernels/cpu/tiled_engine.hpp"

namespace stencilsim::cpu {

template <class Rule>
class RowRing {
 public:
  using Real = typename Rule::Real;
  static constexpr int line = line_bytes / sizeof(Real);
  static constexpr int field_stride = ring_field_stride(sizeof(Real));
  static constexpr int layer_stride = layered_count<Rule> * field_stride;

  RowRing(const Launch<Rule>& launch, int round, const Tile& tile, RingMemory& memory)
      : launch_(launch),
        round_(round),
        tile_(tile),
        rows_(memory.rows),
        row_stride_(memory.row_stride),
        node_stride_(memory.node_stride),
        values_(reinterpret_cast<Real*>(memory.values.data())),
        node_states_(reinterpret_cast<Real*>(memory.node_states.data())) {
    for_constants<field_count<Rule>>([&]<int F>() {
      in_[F] = launch.template in<F>(round);
      out_[F] = launch.template out<F>(round);
    });
  }

  /// The ring's rows are used in turn: a slot counts from 0 to size(), and starts again.
  [[nodiscard]] int size() const { return rows_; }
  /// Reads beside a row find other rows, or padding. What comes of them stays in the rim.
  [[nodiscard]] Real* row(int slot) const { return values_ + max_rim + slot * row_stride_; }
  [[nodiscard]] Real* states_of(const TileNode& node, int slot) const {
    return node_states_ + slot * node_stride_ + node.place;
  }

  void load(int y, int slot) const {
    const int source_row = wrapped(y, launch_.series.extent.height);
    for (int column = 0, count = 0; column < tile_.computed.width; column += count) {
      const int x = wrapped(tile_.computed.x + column, launch_.series.extent.width);
      count = std::min(tile_.computed.width - column, launch_.series.extent.width - x);
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (FieldOf<Rule, F, 0>::loaded)
          copy(in_[F] + launch_.template index<F>(x, source_row), count,
               row(slot) + F * field_stride + column);
      });
    }
    const RowPlan& plan = tile_.row(y);
    for (const BlockRun& run : plan.loads.of(tile_.runs)) {
      copy(run.index < 0 ? zeros : in_[run.field] + run.index + plan.in_block, run.count,
           row(slot) + run.array * field_stride + run.column);
    }
    if constexpr (HasNodes<Rule>) {
      for (const TileNode& node : plan.nodes.of(tile_.nodes))
        copy(in_[node_field<Rule>] + node.first_state, node.state_count, states_of(node, slot));
    }
  }

  void store(int y, int slot) const {
    const Real* const owned = row(slot) + (tile_.owned.x - tile_.computed.x);
    for_constants<field_count<Rule>>([&]<int F>() {
      if constexpr (FieldOf<Rule, F, 0>::stored)
        copy(owned + F * field_stride, tile_.owned.width,
             out_[F] + launch_.template index<F>(tile_.owned.x, y));
    });
    if (Rule::fields[watched_field<Rule>].used_with(tile_.features))
      watch(owned + watched_field<Rule> * field_stride, tile_.owned, y);
    const RowPlan& plan = tile_.row(y);
    for (const BlockRun& run : plan.stores.of(tile_.runs)) {
      copy(row(slot) + run.array * field_stride + run.column, run.count,
           out_[run.field] + run.index + plan.in_block);
    }
    if constexpr (HasNodes<Rule>) {
      for (const TileNode& node : plan.nodes.of(tile_.nodes)) {
        if (tile_.owned.contains(node.x, y))
          copy(states_of(node, slot), node.state_count, out_[node_field<Rule>] + node.first_state);
      }
    }
  }

  /// Asks for one of several parts of the rows that the next load and store will touch. Spread over the steps
  /// between, their way from memory costs no time.
  STENCILSIM_INLINE void prefetch(int load_y, int store_y, int part, int parts) const {
    const int first = std::max(0, tile_.computed.x);
    const int lines = ceil_div(
        std::min(launch_.series.extent.width, tile_.computed.x + tile_.computed.width) - first, line);
    const std::int64_t to_load =
        launch_.series.layouts[0].in_rows(first, wrapped(load_y, launch_.series.extent.height));
    const std::int64_t to_store =
        launch_.series.layouts[0].in_rows(first, std::clamp(store_y, 0, launch_.series.extent.height - 1));
    for (std::int64_t i = part; i < lines; i += parts) {
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (FieldOf<Rule, F, 0>::loaded) __builtin_prefetch(in_[F] + to_load + i * line, 0, 2);
        if constexpr (FieldOf<Rule, F, 0>::stored) __builtin_prefetch(out_[F] + to_store + i * line, 0, 2);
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

  void watch(const Real* values, Region owned, int y) const {
    Tag<Real> faults = 0;
    for (int i = 0; i < owned.width; ++i) faults |= std::isfinite(values[i]) ? 0 : 1;
    if (faults == 0) return;
    const Real* bad = std::find_if_not(values, values + owned.width, [](Real v) { return std::isfinite(v); });
    const Fault::Key key = launch_.series.fault_at(launch_.series.first_step(round_ + 1),
                                                   owned.x + static_cast<int>(bad - values), y);
    const std::atomic_ref<Fault::Key> first(*launch_.series.fault);
    for (Fault::Key seen = first.load(); key < seen && !first.compare_exchange_weak(seen, key);) {
    }
  }

  Launch<Rule> launch_;
  int round_;
  const Tile& tile_;
  int rows_;
  std::ptrdiff_t row_stride_;
  std::ptrdiff_t node_stride_;
  Real* values_;
  Real* node_states_;
  const Real* in_[field_count<Rule>];
  Real* out_[field_count<Rule>];
};

}  // namespace stencilsim::cpu
