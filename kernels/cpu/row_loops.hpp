// The loops that run one pass along rows of a ring. Compilers turn them into vector code.
//
// They are always inlined: g++ 12 would leave a large one outside the flattened caller, compiled for the
// baseline instructions.
#pragma once

#include <array>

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
      // Saying that the count is whole lines spares the loops a scalar tail.
      : rule_(rule), count_((end - begin) & -Ring::line), first_(first) {
    for (int i = 0; i < std::ssize(rows_); ++i) rows_[i] = ring.row(y - Pass::reach.south + i) + begin;
  }

  template <Features With>
  STENCILSIM_INLINE void run(int layer) const {
    if constexpr (CallsFormulas<Pass>) {
      const auto inputs_at = [&](int i) {
        Cell<Rule, Pass, With> cell{where(0, i, layer), {}, {}, {}, {}};
        read_cell(rule_, place(0, i, layer), cell);
        return rule_.formula_inputs(cell);
      };
      rule_.formulas.over_cells(count_, inputs_at, [&](int i, const auto& outputs) {
        update_cell<Pass, With>(rule_, place(0, i, layer), where(0, i, layer), outputs);
      });
    } else {
      STENCILSIM_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count_; ++i) update_rows<With>(i, layer);
    }
  }

  /// Runs a Keyed pass on the cells that have this tag, and leaves the others as they are.
  template <Features With>
  STENCILSIM_INLINE void run_where(Tag<Real> tag, int layer) const {
    const auto entry = rule_.layer_table[tag + layer];
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count_; ++i) {
      const Place here = place(0, i, layer);
      // A choice would become a branch around the stores.
      const Tag<Real> mask = -Tag<Real>{tag_in(here.template get<Pass::key, 0, 0>()) == tag};
      auto cell = updated_cell<Pass, With>(rule_, here, where(0, i, layer), entry);
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Pass::template writes<F>)
          cell[F] = carrying<Real>((tag_in(cell[F]) & mask) | (tag_in(here.template get<F, 0, 0>()) & ~mask));
      });
      write_cell(here, cell);
    }
  }

  /// Like run_where(), if all cells have the tag.
  template <Features With>
  STENCILSIM_INLINE void run_with(Tag<Real> tag, int layer) const {
    const auto entry = rule_.layer_table[tag + layer];
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count_; ++i)
      update_cell<Pass, With>(rule_, place(0, i, layer), where(0, i, layer), entry);
  }

 private:
  struct Place {
    Real* const* row;
    std::ptrdiff_t column;
    std::ptrdiff_t layer;

    template <int F, int Dx, int Dy>
    [[nodiscard]] STENCILSIM_INLINE Real& get() const {
      return row[Dy][F * Ring::field_stride + (FieldOf<Rule, F>::layered ? layer * Ring::layer_stride : 0) +
                     column + Dx];
    }
    template <int F>
    STENCILSIM_INLINE void set(Real value) const {
      get<F, 0, 0>() = value;
    }
  };

  [[nodiscard]] STENCILSIM_INLINE Place place(int r, int i, int layer) const {
    return {&rows_[Pass::reach.south + r], i, layer};
  }
  [[nodiscard]] STENCILSIM_INLINE Where where(int r, int i, int layer) const {
    return {first_.x + i, first_.y + r, first_.step, layer};
  }

  /// Reads all rows before it writes any, since the compiler has to load again after a store.
  template <Features With, int R = 0>
  STENCILSIM_INLINE void update_rows(int i, int layer) const {
    const auto cell = updated_cell<Pass, With>(rule_, place(R, i, layer), where(R, i, layer));
    if constexpr (R + 1 < Count) update_rows<With, R + 1>(i, layer);
    write_cell(place(R, i, layer), cell);
  }

  /// A copy, which the compiler knows that no store changes.
  Rule rule_;
  int count_;
  Where first_;
  std::array<Real*, Pass::reach.south + Count + Pass::reach.north> rows_;
};

}  // namespace stencilsim::cpu
