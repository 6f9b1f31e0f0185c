// Rules with no physics, which use what the real ones do not yet.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim {

/// Three passes, diagonals, a radius of 3, lopsided reads, and an optional field that neighbours read.
template <class R>
struct WideRule {
  using Real = R;
  enum Feature : Features { coated = 1 };
  enum Name { u, v, slope, mixed, coat, memory };

  static constexpr std::array fields{FieldSpec{.role = Role::state, .has_sites = true},
                                     FieldSpec{.role = Role::state, .has_sites = true},
                                     FieldSpec{Role::scratch},
                                     FieldSpec{Role::result},
                                     FieldSpec{Role::constant, coated},
                                     FieldSpec{Role::state, coated}};
  static constexpr std::array variants{Variant{}, Variant{coated}};

  struct Star
      : Pass<Writes<slope>, At<u, -3, 0>, At<u, 3, 0>, At<u, 0, -3>, At<u, 0, 3>, At<u, 2, -2>, At<v, 0, 1>> {
  };
  struct Corners
      : Pass<Writes<mixed, v>, At<slope, -1, -1>, At<slope, 1, -1>, At<slope, -1, 1>, At<slope, 1, 1>> {};
  struct Lopsided : Pass<Writes<u, memory>, At<mixed, 2, 0>, At<v, 0, -1>, At<coat, 1, -1>> {};
  using Passes = std::tuple<Star, Corners, Lopsided>;

  template <class Cell>
  STENCILSIM_INLINE void apply(Star /*pass*/, Cell& cell) const {
    cell[slope] = (neighbour<u, -3, 0>(cell) - 2 * neighbour<u, 3, 0>(cell) + 3 * neighbour<u, 0, -3>(cell) -
                   4 * neighbour<u, 0, 3>(cell) + 5 * neighbour<u, 2, -2>(cell) + neighbour<v, 0, 1>(cell)) /
                  8;
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Corners /*pass*/, Cell& cell) const {
    cell[mixed] = (neighbour<slope, -1, -1>(cell) + 2 * neighbour<slope, 1, -1>(cell) -
                   3 * neighbour<slope, -1, 1>(cell) + 4 * neighbour<slope, 1, 1>(cell)) /
                  8;
    cell[v] = (cell[v] + cell[mixed]) / 2;
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Lopsided /*pass*/, Cell& cell) const {
    cell[u] = (cell[u] + neighbour<mixed, 2, 0>(cell) - neighbour<v, 0, -1>(cell)) / 2 +
              static_cast<Real>(cell.step % 3) / 64;
    if constexpr (Cell::has(coated)) {
      cell[memory] = cell[coat] * (cell[u] + cell[memory] + neighbour<coat, 1, -1>(cell));
      cell[u] += cell[memory] / 4;
    }
  }
};

/// Moves a field by (1, 1) in each step, so that the exact answer is known. A single pass reads other rows.
template <class R>
struct ShiftRule {
  using Real = R;
  enum Name { u, moved };

  static constexpr std::array fields{FieldSpec{Role::state}, FieldSpec{Role::scratch}};
  static constexpr std::array variants{Variant{}};

  struct Fetch : Pass<Writes<moved>, At<u, -1, -1>> {};
  struct Keep : Pass<Writes<u>> {};
  using Passes = std::tuple<Fetch, Keep>;

  template <class Cell>
  STENCILSIM_INLINE void apply(Fetch /*pass*/, Cell& cell) const {
    cell[moved] = neighbour<u, -1, -1>(cell);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Keep /*pass*/, Cell& cell) const {
    cell[u] = cell[moved];
  }
};

}  // namespace stencilsim
