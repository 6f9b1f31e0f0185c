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
      : launch_(launch), round_(round), tile_(tile), rows_(memory.rows()), coming_(memory.coming_lines()) {
    for_constants<field_count<Rule>>([&]<int F>() {
      in_[F] = launch.template in<F>(round);
      out_[F] = launch.template out<F>(round);
    });
  }

  [[nodiscard]] Real* row(int y) const { return reinterpret_cast<Real*>(ring_row(y).values); }
  [[nodiscard]] Real* states_of(const TileNode& node) const {
    return reinterpret_cast<Real*>(ring_row(node.y).node_states) + node.place;
  }
  [[nodiscard]] std::span<const KeyRun> key_runs(int y) const { return ring_row(y).key_runs; }

  void load(int y) const {
    Real* const values = row(y);
    for_loads(y, [&](const Real* from, int count, int place) { copy(from, count, values + place); });
    const RowPlan& plan = tile_.row(y);
    if constexpr (HasNodes<Rule>) {
      for (const TileNode& node : plan.nodes.of(tile_.nodes))
        copy(in_[node_field<Rule>] + node.first_state, node.state_count, states_of(node));
    }
    ring_row(y).key_runs.clear();
    for_constants<pass_count<Rule>>([&]<int P>() {
      if constexpr (IsKeyed<PassOf<Rule, P>>) {
        constexpr int key = PassOf<Rule, P>::key;
        for (const Span span : plan.spans.of(tile_.spans)) {
          if (Rule::fields[key].used_with(Rule::variants[span.variant].features))
            ring_row(y).template find_key_runs<Real>(key, span);
        }
      }
    });
  }

  void store(int y) const {
    const Real* const values = row(y);
    for_stores(y, [&](Real* to, int count, int place) { copy(values + place, count, to); });
    watch(values + watched_field<Rule> * field_stride + (tile_.owned.x - tile_.computed.x), y);
    if constexpr (HasNodes<Rule>) {
      for (const TileNode& node : tile_.row(y).nodes.of(tile_.nodes)) {
        if (tile_.owned.contains(node.x, y))
          copy(states_of(node), node.state_count, out_[node_field<Rule>] + node.first_state);
      }
    }
  }

  /// Lists the cache lines that these loads and stores will touch, for `parts` calls of prefetch(). Spread
  /// over the passes between, their way from memory costs little time.
  void expect(Rows loads, Rows stores, int parts) {
    const void** end = coming_.data();
    const auto note = [&](const Real* values, int count, int /*place*/) {
      for (int i = 0; i < count; i += line) *end++ = values + i;
    };
    for (int y = loads.first; y < loads.end(); ++y) for_loads(y, note);
    for (int y = stores.first; y < stores.end(); ++y) for_stores(y, note);
    unfetched_ = {coming_.data(), end};
    portion_ = ceil_div<std::size_t>(unfetched_.size(), parts);
  }

  STENCILSIM_INLINE void prefetch() {
    const std::size_t count = std::min(portion_, unfetched_.size());
    for (const void* address : unfetched_.first(count)) __builtin_prefetch(address, 0, 2);
    unfetched_ = unfetched_.subspan(count);
  }

 private:
  static constexpr Real zeros[block_side]{};

  [[nodiscard]] RingRow& ring_row(int y) const { return *rows_[y - tile_.computed.y]; }

  /// Calls visit(values in the grid, their count, their place in the ring's row) for all that a row loads.
  template <class Visit>
  void for_loads(int y, const Visit& visit) const {
    const auto [width, height] = launch_.series.extent;
    for (int column = 0, count = 0; column < tile_.computed.width; column += count) {
      const int x = wrapped(tile_.computed.x + column, width);
      count = std::min(tile_.computed.width - column, width - x);
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (FieldOf<Rule, F, 0>::loaded)
          visit(in_[F] + launch_.template index<F>(x, wrapped(y, height)), count, F * field_stride + column);
      });
    }
    const RowPlan& plan = tile_.row(y);
    for (const BlockRun& run : plan.loads.of(tile_.runs)) {
      visit(run.index < 0 ? zeros : in_[run.field] + run.index + plan.in_block, run.count,
            run.array * field_stride + run.column);
    }
  }

  template <class Visit>
  void for_stores(int y, const Visit& visit) const {
    for_constants<field_count<Rule>>([&]<int F>() {
      if constexpr (FieldOf<Rule, F, 0>::stored) {
        visit(out_[F] + launch_.template index<F>(tile_.owned.x, y), tile_.owned.width,
              F * field_stride + tile_.owned.x - tile_.computed.x);
      }
    });
    const RowPlan& plan = tile_.row(y);
    for (const BlockRun& run : plan.stores.of(tile_.runs))
      visit(out_[run.field] + run.index + plan.in_block, run.count, run.array * field_stride + run.column);
  }

  static void copy(const Real* from, int count, Real* to) {
    // A size known to the compiler becomes a few vector moves, in place of a call.
    if (count == block_side) {
      std::memcpy(to, from, block_side * sizeof(Real));
    } else {
      std::memcpy(to, from, count * sizeof(Real));
    }
  }

  void watch(const Real* values, int y) const {
    const Region owned = tile_.owned;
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
  RingRow* const* rows_;
  std::vector<const void*>& coming_;
  std::span<const void*> unfetched_;
  std::size_t portion_ = 0;
  const Real* in_[field_count<Rule>];
  Real* out_[field_count<Rule>];
};

}  // namespace stencilsim::cpu
