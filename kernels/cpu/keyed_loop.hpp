// The loops of a Keyed pass, which looks up its coefficients once for each run of cells with one tag.
#pragma once

#include <algorithm>

#include "kernels/cpu/ring_cursor.hpp"

namespace stencilsim::cpu {

/// Adds the runs of the tags that a field holds to the rows' lists.
template <class Real, int Key>
struct FindKeyRuns {
  template <int VectorBytes>
  STENCILSIM_IN_LOOP static void run(const TileView& tile, Rows rows, int begin, int end) {
    constexpr int line = line_bytes / sizeof(Real);
    for (int y = rows.first; y < rows.end(); ++y) {
      for (int column = begin; column < end; column += line) {
        const Real* const keys = tile.row<Real>(y) + Key * field_stride<Real> + column;
        Tag<Real> differences = 0;
        for_lanes<line>([&](int i) STENCILSIM_IN_LOOP { differences |= tag_in(keys[i]) ^ tag_in(keys[0]); });
        for (int i = 0; i < (differences == 0 ? 1 : line); ++i) {
          const auto tag = static_cast<int>(tag_in(keys[i]));
          if (tag != 0 && (i == 0 || tag_in(keys[i]) != tag_in(keys[i - 1])))
            tile.rows[y].add({Key, tag, column, column + line, differences == 0});
        }
      }
    }
  }
};

template <class Rule, class Pass>
class KeyedLoop {
 public:
  template <int VectorBytes>
  STENCILSIM_IN_LOOP static void run(const TileView& tile, Rows rows, int begin, int end) {
    const Rule rule = *static_cast<const Rule*>(tile.rule);
    const int layers = tile.series.layers;
    for (int y = rows.first; y < rows.end(); ++y) {
      for (const KeyRun run : tile.rows[y].key_runs) {
        if (run.field != Pass::key) continue;
        const int first = std::max(run.begin, begin);
        const int columns = std::min(run.end, end) - first;
        if (columns <= 0) continue;
        const Cursor cursor(tile, first, y);
        run.is_pure ? run_lines<true>(rule, cursor, columns, run.tag, layers)
                    : run_lines<false>(rule, cursor, columns, run.tag, layers);
      }
    }
  }

 private:
  using Real = typename Rule::Real;
  using Cursor = RingCursor<Rule, Pass::reach.south, 1, Pass::reach.north>;
  static constexpr Features with = PassWith<Pass, Rule::variants.back().features>::features;

  /// Two layers at a time share the loads and stores of the other fields.
  template <bool AllHaveIt>
  STENCILSIM_IN_LOOP static void run_lines(const Rule& rule, const Cursor& cursor, int columns, Tag<Real> tag,
                                           int layers) {
    int layer = 0;
    for (; layer + 1 < layers; layer += 2) run_layers<AllHaveIt, 2>(rule, cursor, columns, tag, layer);
    if (layer < layers) run_layers<AllHaveIt, 1>(rule, cursor, columns, tag, layer);
  }

  template <bool AllHaveIt, int Count>
  STENCILSIM_IN_LOOP static void run_layers(const Rule& rule, Cursor cursor, int columns, Tag<Real> tag,
                                            int first_layer) {
    std::remove_cvref_t<decltype(rule.layer_table[0])> entries[Count];
    for_constants<Count>([&]<int L>() { entries[L] = rule.layer_table[tag + first_layer + L]; });
    cursor.eastward(columns, [&]() STENCILSIM_IN_LOOP {
      for_lanes<Cursor::line>([&](int i) STENCILSIM_IN_LOOP {
        const auto first = cursor.at(i, first_layer);
        const bool has_tag = AllHaveIt || tag_in(first.template get<Pass::key, 0, 0>()) == tag;
        Cell<Rule, Pass, with> cell{first.where(), {}, {}, {}, {}};
        read_cell(rule, first, cell);
        for_constants<Count>([&]<int L>() STENCILSIM_IN_LOOP {
          run_layer<L + 1 == Count>(rule, cursor.at(i, first_layer + L), cell, entries[L], has_tag);
        });
      });
    });
  }

  /// A cell without the tag is left as it is. What is not layered is stored only after the last layer.
  template <bool IsLast, class Place, class Entry>
  STENCILSIM_IN_LOOP static void run_layer(const Rule& rule, const Place& place, Cell<Rule, Pass, with>& cell,
                                           const Entry& entry, bool has_tag) {
    cell.layer = place.where().layer;
    const auto is_layered = [](int f) { return Rule::fields[f].layered; };
    for_constants<field_count<Rule>>(
        is_layered, [&]<int F>() STENCILSIM_IN_LOOP { cell[F] = place.template get<F, 0, 0>(); });
    rule.apply(Pass{}, cell, entry);
    const auto is_stored = [](int f) { return Pass::writes(f) && (IsLast || Rule::fields[f].layered); };
    for_constants<field_count<Rule>>(is_stored, [&]<int F>() STENCILSIM_IN_LOOP {
      place.template set<F>(either(has_tag, cell[F], place.template get<F, 0, 0>()));
    });
  }
};

}  // namespace stencilsim::cpu
