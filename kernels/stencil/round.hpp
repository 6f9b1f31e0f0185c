// One launch of a stencil, and the plain way to do it.
#pragma once

#include <stdexcept>

#include "kernels/stencil/domain.hpp"

namespace stencilsim::detail {

inline constexpr int max_constants = 7;

template <class Formula>
inline constexpr int constant_count = [] {
  if constexpr (requires { Formula::constants; }) {
    return Formula::constants;
  } else {
    return 0;
  }
}();

/// One launch of a stencil, as plain data that a kernel can take. Rows are counted in the whole grid, and are
/// not wrapped into it.
template <class Real>
struct Round {
  Domain<Real> domain;
  /// The stencil's own field, followed by its constant fields.
  const Real* inputs[1 + max_constants];
  Real* output;
  int pitch;
  Rows stored;
  Rows written;
  int steps;
  /// Whether the cells at untouched sides are copied to the output.
  bool carries_rim;

  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    return std::int64_t{y - stored.first} * pitch + x;
  }
  [[nodiscard]] STENCILSIM_INLINE const Real* address(int input, const Origin<Real>& origin) const {
    return inputs[input] + index(wrapped(origin.x, domain.along_x.size),
                                 stored.first + wrapped(origin.y - stored.first, stored.count));
  }
  /// An input's value at any cell, even one beyond the sides.
  [[nodiscard]] STENCILSIM_INLINE Real read(int input, int x, int y) const {
    const Origin<Real> origin = domain.origin_of(input, x, y);
    return origin.is_fixed ? origin.value : *address(input, origin);
  }
  /// The cells that are stored at index(x, y), and so need no wrapping or boundary condition.
  [[nodiscard]] STENCILSIM_INLINE Region plain_cells() const {
    const Rows rows = domain.along_y.is_periodic() ? stored : stored & Rows{0, domain.along_y.size};
    return {0, rows.first, domain.along_x.size, rows.count};
  }
};

/// One step for one cell, straight from main memory. It is the reference, and serves stencils that are too
/// wide for any tile.
template <class Real, class Formula>
struct PlainStep {
  Round<Real> round;
  Formula formula;

  struct Cell {
    int x;
    int y;
    const PlainStep& step;
    int unwrapped_y;

    STENCILSIM_INLINE Real operator()(int dx, int dy) const { return read(0, dx, dy); }
    [[nodiscard]] STENCILSIM_INLINE Real constant(int index, int dx = 0, int dy = 0) const {
      require(index >= 0 && index < constant_count<Formula>, "a formula reads more constants than it states");
      return read(1 + index, dx, dy);
    }

   private:
    [[nodiscard]] STENCILSIM_INLINE Real read(int input, int dx, int dy) const {
      const Margin reach = step.formula.reach;
      require(Region{0, 0, 1, 1}.grown(reach).contains(dx, dy), "a formula reads beyond its reach");
      return step.round.read(input, x + dx, unwrapped_y + dy);
    }
    STENCILSIM_INLINE static void require([[maybe_unused]] bool holds,
                                          [[maybe_unused]] const char* otherwise) {
#ifndef __CUDA_ARCH__
      if (!holds) throw std::out_of_range(otherwise);
#endif
    }
  };

  /// Computes one cell. `row` counts from the first of the written rows.
  STENCILSIM_INLINE void operator()(int x, int row) const {
    const int y = round.written.first + row;
    const std::int64_t index = round.index(x, y);
    if (round.domain.updated.contains(x, y)) {
      round.output[index] = formula(Cell{x, wrapped(y, round.domain.along_y.size), *this, y});
    } else if (round.carries_rim) {
      round.output[index] = round.inputs[0][index];
    }
  }
};

}  // namespace stencilsim::detail
