// The loop that runs one pass over a patch of a tile.
#pragma once

#include "kernels/cpu/ring_cursor.hpp"

namespace stencilsim::cpu {

/// A loop that runs only here and there is not worth its code for pairs of rows.
template <class Rule, class Pass, Features With, bool IsRare = false>
class PassLoop {
 public:
  template <int VectorBytes>
  STENCILSIM_IN_LOOP static void run(const TileView& tile, Rows rows, int begin, int end) {
    const Rule rule = *static_cast<const Rule*>(tile.rule);
    int y = rows.first;
    if constexpr (takes_pairs) {
      for (; y + 1 < rows.end(); y += 2) run_rows<2>(rule, {tile, begin, y}, end - begin, 0);
    }
    for (; y < rows.end(); ++y) {
      for (int layer = 0; layer < (is_per_layer<Rule, Pass> ? tile.series.layers : 1); ++layer)
        run_rows<1>(rule, {tile, begin, y}, end - begin, layer);
    }
  }

 private:
  template <int Count>
  using Cursor = RingCursor<Rule, Pass::reach.south, Count, Pass::reach.north>;
  static constexpr int line = Cursor<1>::line;
  static constexpr bool takes_pairs = !IsRare && has_registers_for_pairs(With) && !is_per_layer<Rule, Pass>;

  template <int Count>
  STENCILSIM_IN_LOOP static void run_rows(const Rule& rule, Cursor<Count> cursor, int columns, int layer) {
    cursor.eastward(columns, [&]() STENCILSIM_IN_LOOP {
      for_lanes<line>([&](int i) STENCILSIM_IN_LOOP { update_rows<Count>(rule, cursor, i, layer); });
    });
  }

  /// Reads all rows before it writes any, since the compiler has to load again after a store.
  template <int Count, int R = 0>
  STENCILSIM_IN_LOOP static void update_rows(const Rule& rule, const Cursor<Count>& cursor, int i,
                                             int layer) {
    const auto place = cursor.template at<R>(i, layer);
    Cell<Rule, Pass, With> cell{place.where(), {}, {}, {}, {}};
    work_out_cell(rule, place, cell);
    if constexpr (R + 1 < Count) update_rows<Count, R + 1>(rule, cursor, i, layer);
    write_cell(place, cell);
  }
};

}  // namespace stencilsim::cpu
