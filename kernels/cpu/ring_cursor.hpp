// How the loops find a cell and its neighbours in the rows of a ring.
#pragma once

#include <bit>

#include "kernels/core/cell_update.hpp"
#include "kernels/cpu/tile_kernel.hpp"

// Marks all that a loop calls. Without it, g++ 12 may leave a function or a lambda outside its flattened
// caller, compiled for the baseline instructions.
#define STENCILSIM_IN_LOOP __attribute__((always_inline))

namespace stencilsim::cpu {

/// A column, in `Count` rows and in those to their south and north.
template <class Rule, int South, int Count, int North>
class RingCursor {
 public:
  using Real = typename Rule::Real;
  static constexpr int line = line_bytes / sizeof(Real);

  /// Cell `column` beyond the cursor in its row R, as read_cell() and write_cell() take it.
  template <int R>
  struct Place {
    const RingCursor& cursor;
    std::ptrdiff_t column;
    std::ptrdiff_t layer;

    template <int F, int Dx, int Dy>
    [[nodiscard]] STENCILSIM_INLINE Real& get() const {
      const std::ptrdiff_t array = F + (FieldOf<Rule, F>::layered ? layer * layered_count<Rule> : 0);
      return cursor.rows_[South + R + Dy][array * field_stride<Real> + column + Dx];
    }
    template <int F>
    STENCILSIM_INLINE void set(Real value) const {
      get<F, 0, 0>() = value;
    }
    [[nodiscard]] STENCILSIM_IN_LOOP Where where() const {
      const Where first = cursor.first_;
      return {first.x + static_cast<int>(column), first.y + R, first.step, static_cast<int>(layer)};
    }
  };

  STENCILSIM_IN_LOOP RingCursor(const TileView& tile, int column, int y)
      : first_(tile.where(column, y)), coming_(tile.coming) {
    for_constants<row_count>([&]<int I>() { rows_[I] = tile.row<Real>(y - South + I) + column; });
  }

  template <int R = 0>
  [[nodiscard]] STENCILSIM_IN_LOOP Place<R> at(int column, int layer = 0) const {
    return {*this, column, layer};
  }

  // These two call visit() with the cursor at the start of each cache line, over so many columns. They also
  // prefetch.
  template <class Visit>
  STENCILSIM_IN_LOOP void eastward(int columns, const Visit& visit) {
    for (LineRun ahead = coming_.take(columns / line); columns > 0; columns -= line) {
      ahead.fetch_one();
      visit();
      move(line);
    }
  }
  template <class Visit>
  STENCILSIM_IN_LOOP void westward(int columns, const Visit& visit) {
    for (LineRun ahead = coming_.take(columns / line); columns > 0; columns -= line) {
      ahead.fetch_one();
      move(-line);
      visit();
    }
  }

 private:
  static constexpr int row_count = South + Count + North;

  STENCILSIM_IN_LOOP void move(int columns) {
    first_.x += columns;
    for_constants<row_count>([&]<int I>() { rows_[I] = hidden(rows_[I] + columns); });
  }

  /// Hides from the optimiser where a pointer came from, so that each address is a row's pointer and a
  /// constant. Otherwise g++ sets up a pointer for each field and neighbour, and runs out of registers.
  STENCILSIM_IN_LOOP static Real* hidden(Real* pointer) {
    asm("" : "+r"(pointer));
    return pointer;
  }

  Real* rows_[row_count];
  Where first_;
  FetchList& coming_;
};

/// Two rows share many of their loads, but a loop with more features has too few registers for them.
constexpr bool has_registers_for_pairs(Features features) { return std::popcount(features) <= 1; }

/// Calls visit(i) for each i below Count, in a loop that compilers turn into vector code.
template <int Count, class Visit>
STENCILSIM_IN_LOOP inline void for_lanes(const Visit& visit) {
  // Unrolled in full, the loop would be gone before the vectoriser saw it.
  if constexpr (Count > 4) {
#pragma GCC unroll 4
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int i = 0; i < Count; ++i) visit(i);
  } else {
#pragma GCC unroll 1
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int i = 0; i < Count; ++i) visit(i);
  }
}

}  // namespace stencilsim::cpu
