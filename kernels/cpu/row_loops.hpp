// The loops that run one pass along rows of a ring. Compilers turn them into vector code.
//
// They are always inlined: g++ 12 would leave a large one outside the flattened caller, compiled for the
// baseline instructions.
#pragma once

#include "kernels/cpu/row_ring.hpp"

namespace stencilsim::cpu {

/// A pass over some whole cache lines of `Count` successive rows. Two rows share many of their loads.
template <class Rule, class Pass, int Count = 1>
class RowLoops {
 public:
  using Real = typename Rule::Real;
  using Ring = RowRing<Rule>;

  /// `y`, `begin` and `end` count in the tile, and `first` is the same cell as the rule sees it.
  STENCILSIM_INLINE RowLoops(const Rule& rule, const Ring& ring, int y, int begin, int end, Where first)
      // Saying that the count is whole lines spares the formulas' loops a scalar tail.
      : rule_(rule), count_((end - begin) & -Ring::line), first_{{}, first} {
    for_constants<row_count>([&]<int I>() { first_.rows[I] = ring.row(y - Pass::reach.south + I) + begin; });
  }

  template <Features With>
  STENCILSIM_INLINE void run(int layer) const {
    const Rule rule = rule_;
    if constexpr (CallsFormulas<Pass>) {
      const Cursor start = first_;
      const auto inputs_at = [&](int i) {
        Cell<Rule, Pass, With> cell{start.where(0, i, layer), {}, {}, {}, {}};
        read_cell(rule, Place<0>{start, i, layer}, cell);
        return rule.formula_inputs(cell);
      };
      rule.formulas.over_cells(count_, inputs_at, [&](int i, const auto& outputs) {
        update_cell<Pass, With>(rule, Place<0>{start, i, layer}, start.where(0, i, layer), outputs);
      });
    } else {
      for_cells([&](const Cursor& line, int i)
                    __attribute__((always_inline)) { update_rows<With>(rule, line, i, layer); });
    }
  }

  /// Runs a Keyed pass on the cells that have this tag, and leaves the others as they are.
  template <Features With>
  STENCILSIM_INLINE void run_where(Tag<Real> tag, int layer) const {
    const Rule rule = rule_;
    const auto entry = rule.layer_table[tag + layer];
    for_cells([&](const Cursor& line, int i) __attribute__((always_inline)) {
      const Place<0> here{line, i, layer};
      const bool has_tag = tag_in(here.template get<Pass::key, 0, 0>()) == tag;
      Cell<Rule, Pass, With> cell{line.where(0, i, layer), {}, {}, {}, {}};
      work_out_cell(rule, here, cell, entry);
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Pass::template writes<F>)
          cell[F] = either(has_tag, cell[F], here.template get<F, 0, 0>());
      });
      write_cell(here, cell);
    });
  }

  /// Like run_where(), if all cells have the tag.
  template <Features With>
  STENCILSIM_INLINE void run_with(Tag<Real> tag, int layer) const {
    const Rule rule = rule_;
    const auto entry = rule.layer_table[tag + layer];
    for_cells([&](const Cursor& line, int i) __attribute__((always_inline)) {
      update_cell<Pass, With>(rule, Place<0>{line, i, layer}, line.where(0, i, layer), entry);
    });
  }

 private:
  static constexpr int row_count = Pass::reach.south + Count + Pass::reach.north;

  /// A column, in each of the rows that the pass reads.
  struct Cursor {
    Real* rows[row_count];
    Where cell;

    [[nodiscard]] STENCILSIM_INLINE Where where(int r, int i, int layer) const {
      return {cell.x + i, cell.y + r, cell.step, layer};
    }
  };

  template <int R>
  struct Place {
    const Cursor& cursor;
    std::ptrdiff_t column;
    std::ptrdiff_t layer;

    template <int F, int Dx, int Dy>
    [[nodiscard]] STENCILSIM_INLINE Real& get() const {
      return cursor.rows[Pass::reach.south + R + Dy]
                        [F * Ring::field_stride +
                         (FieldOf<Rule, F>::layered ? layer * Ring::layer_stride : 0) + column + Dx];
    }
    template <int F>
    STENCILSIM_INLINE void set(Real value) const {
      get<F, 0, 0>() = value;
    }
  };

  /// Calls visit(the start of a line, a cell of it). Each address is then a row's pointer and a constant. In
  /// a plain loop, g++ sets up a pointer for each field and neighbour, and runs out of registers.
  template <class Visit>
  STENCILSIM_INLINE void for_cells(const Visit& visit) const {
    Cursor line = first_;
    for (int left = count_; left > 0; left -= Ring::line, line.cell.x += Ring::line) {
      // Unrolled any further, it would be gone before the vectoriser saw it.
#pragma GCC unroll 4
      STENCILSIM_INDEPENDENT_ITERATIONS
      for (int i = 0; i < Ring::line; ++i) visit(line, i);
      for_constants<row_count>([&]<int I>() { line.rows[I] = hidden(line.rows[I] + Ring::line); });
    }
  }

  /// Hides from the optimiser where a pointer came from.
  STENCILSIM_INLINE static Real* hidden(Real* pointer) {
#ifndef __CUDA_ARCH__
    asm("" : "+r"(pointer));
#endif
    return pointer;
  }

  /// Reads all rows before it writes any, since the compiler has to load again after a store.
  template <Features With, int R = 0>
  STENCILSIM_INLINE static void update_rows(const Rule& rule, const Cursor& line, int i, int layer) {
    Cell<Rule, Pass, With> cell{line.where(R, i, layer), {}, {}, {}, {}};
    work_out_cell(rule, Place<R>{line, i, layer}, cell);
    if constexpr (R + 1 < Count) update_rows<With, R + 1>(rule, line, i, layer);
    write_cell(Place<R>{line, i, layer}, cell);
  }

  /// The loops take a copy, which the compiler knows that no store changes.
  const Rule& rule_;
  int count_;
  Cursor first_;
};

}  // namespace stencilsim::cpu
