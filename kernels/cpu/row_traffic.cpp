#include "kernels/cpu/row_traffic.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "kernels/core/instruction_set.hpp"

namespace stencilsim::cpu {
namespace {

template <class Real>
class RowTraffic {
 public:
  RowTraffic(const Round& round, const Tile& tile, int y) : round_(round), tile_(tile), y_(y) {}

  void load(RingRow& row) const {
    for (const Move& move : plan_.loads.of(tile_.moves)) {
      const Real* const from = move.index < 0 ? zeros : in(move.field) + index_of(move);
      copy(move, from, move.piece_stride, row.values_as<Real>() + move.place, move.length);
    }
    for (const TileNode& node : plan_.nodes.of(tile_.nodes))
      std::copy_n(in(round_.plan.node_field) + node.first_state, node.state_count,
                  row.states_as<Real>() + node.place);
    row.key_runs.clear();
  }

  void store(const RingRow& row) const {
    for (const Move& move : plan_.stores.of(tile_.moves))
      copy(move, row.values_as<Real>() + move.place, move.length, out(move.field) + index_of(move),
           move.piece_stride);
    for (const TileNode& node : plan_.nodes.of(tile_.nodes)) {
      if (tile_.owned.contains(node.x, y_))
        std::copy_n(row.states_as<Real>() + node.place, node.state_count,
                    out(round_.plan.node_field) + node.first_state);
    }
    watch(row.values_as<Real>() + round_.plan.watched_field * field_stride<Real> + tile_.owned.x -
          tile_.computed.x);
  }

  void list_loads(FetchList& list) const {
    for (const Move& move : plan_.loads.of(tile_.moves)) {
      if (move.index >= 0) list_lines(move, in(move.field) + index_of(move), list);
    }
  }

  void list_stores(FetchList& list) const {
    for (const Move& move : plan_.stores.of(tile_.moves))
      list_lines(move, out(move.field) + index_of(move), list);
  }

 private:
  static constexpr Real zeros[block_side]{};
  static constexpr int line = line_bytes / sizeof(Real);

  [[nodiscard]] const Real* in(int field) const {
    return static_cast<const Real*>(round_.advance.arrays[field].source(round_.number));
  }
  [[nodiscard]] Real* out(int field) const {
    return static_cast<Real*>(round_.advance.arrays[field].target(round_.number));
  }
  [[nodiscard]] std::int64_t index_of(const Move& move) const {
    return move.index + std::int64_t{plan_.in_block} * move.row_stride;
  }

  static void copy(const Move& move, const Real* from, int from_stride, Real* to, int to_stride) {
    const int length = move.length;
    for (int left = move.pieces; left > 0; --left, from += from_stride, to += to_stride) {
      // A size known to the compiler becomes a few vector moves, in place of a call.
      if (length == block_side) {
        std::memcpy(to, from, block_side * sizeof(Real));
      } else {
        std::memcpy(to, from, length * sizeof(Real));
      }
    }
  }

  static void list_lines(const Move move, const Real* values, FetchList& list) {
    if (move.piece_stride == 0) return list.add(values, ceil_div<int>(move.length, line), line_bytes);
    for (int i = 0; i < move.length; i += line)
      list.add(values + i, move.pieces, move.piece_stride * sizeof(Real));
  }

  void watch(const Real* values) const {
    const Region owned = tile_.owned;
    Tag<Real> faults = 0;
    for (int i = 0; i < owned.width; ++i) faults |= std::isfinite(values[i]) ? 0 : 1;
    if (faults == 0) return;
    const Series& series = round_.advance.series;
    const Real* bad = std::find_if_not(values, values + owned.width, [](Real v) { return std::isfinite(v); });
    const Fault::Key key =
        series.fault_at(series.first_step(round_.number + 1), owned.x + static_cast<int>(bad - values), y_);
    const std::atomic_ref<Fault::Key> first(*series.fault);
    for (Fault::Key seen = first.load(); key < seen && !first.compare_exchange_weak(seen, key);) {
    }
  }

  const Round& round_;
  const Tile& tile_;
  int y_;
  const RowPlan& plan_ = tile_.row(y_);
};

/// Calls visit(a row's traffic, its y), compiled for the round's vectors.
template <class Visit>
void for_rows(const Round& round, const Tile& tile, Rows rows, const Visit& visit) {
  run_with(round.vectors, [&] {
    for (int y = rows.first; y < rows.end(); ++y) {
      round.rule.value_bytes == sizeof(float) ? visit(RowTraffic<float>(round, tile, y), y)
                                              : visit(RowTraffic<double>(round, tile, y), y);
    }
  });
}

}  // namespace

void load_rows(const Round& round, const Tile& tile, const RingRows& ring, Rows rows) {
  for_rows(round, tile, rows, [&](const auto& row, int y) { row.load(ring[y]); });
}

void store_rows(const Round& round, const Tile& tile, const RingRows& ring, Rows rows) {
  for_rows(round, tile, rows, [&](const auto& row, int y) { row.store(ring[y]); });
}

void list_lines(const Round& round, const Tile& tile, Rows loaded, Rows stored, FetchList& list) {
  list.clear();
  for_rows(round, tile, stored, [&](const auto& row, int /*y*/) { row.list_stores(list); });
  for_rows(round, tile, loaded, [&](const auto& row, int /*y*/) { row.list_loads(list); });
}

}  // namespace stencilsim::cpu
