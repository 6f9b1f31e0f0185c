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
  std::int64_t plane_pitch;
  Rows stored;
  Rows written;
  int steps;
  /// Whether the cells at untouched sides are copied to the output.
  bool carries_rim;

  [[nodiscard]] STENCILSIM_INLINE Extent3 written_cells() const {
    return {domain.along_x.size, written.count, domain.along_z.size};
  }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y, int z = 0) const {
    return z * plane_pitch + std::int64_t{y - stored.first} * pitch + x;
  }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index_of(const Origin<Real>& origin) const {
    return index(wrapped(origin.x, domain.along_x.size),
                 stored.first + wrapped(origin.y - stored.first, stored.count), origin.z);
  }
  [[nodiscard]] STENCILSIM_INLINE const Real* address(int input, const Origin<Real>& origin) const {
    return inputs[input] + index_of(origin);
  }
  [[nodiscard]] STENCILSIM_INLINE Real value_at(int input, const Origin<Real>& origin) const {
    return origin.is_fixed ? origin.value : *address(input, origin);
  }
  /// An input's value at any cell, even one beyond the sides.
  [[nodiscard]] STENCILSIM_INLINE Real read(int input, int x, int y) const {
    return value_at(input, domain.origin_of(input, x, y));
  }
  [[nodiscard]] STENCILSIM_INLINE Real read(int input, int x, int y, int z) const {
    if (plain_cells().contains(x, y) && z >= 0 && z < domain.along_z.size)
      return inputs[input][index(x, y, z)];
    return value_at(input, domain.origin_of(input, x, y, z));
  }
  /// The cells of a plane that are stored at index(x, y), and so need no wrapping or boundary condition.
  [[nodiscard]] STENCILSIM_INLINE Region plain_cells() const {
    const Rows rows = domain.along_y.is_periodic() ? stored : stored & Rows{0, domain.along_y.size};
    return {0, rows.first, domain.along_x.size, rows.count};
  }
};

/// One step for one cell, straight from main memory. It is the reference, and serves stencils that are too
/// wide for any tile or pencil.
template <class Real, class Formula, bool Is3d = false>
struct PlainStep {
  Round<Real> round;
  Formula formula;

  struct Cell {
    int x;
    int y;
    int z;
    const PlainStep& step;
    int unwrapped_y;

    STENCILSIM_INLINE Real operator()(int dx, int dy, int dz = 0) const { return read(0, dx, dy, dz); }
    [[nodiscard]] STENCILSIM_INLINE Real constant(int index, int dx = 0, int dy = 0, int dz = 0) const {
      require(index >= 0 && index < constant_count<Formula>, "a formula reads more constants than it states");
      return read(1 + index, dx, dy, dz);
    }

   private:
    [[nodiscard]] STENCILSIM_INLINE Real read(int input, int dx, int dy, int dz) const {
      const Margin reach = step.formula.reach;
      require(Region{0, 0, 1, 1}.grown(reach).contains(dx, dy) && dz >= -reach.below && dz <= reach.above,
              "a formula reads beyond its reach");
      return Is3d ? step.round.read(input, x + dx, unwrapped_y + dy, z + dz)
                  : step.round.read(input, x + dx, unwrapped_y + dy);
    }
    STENCILSIM_INLINE static void require([[maybe_unused]] bool holds,
                                          [[maybe_unused]] const char* otherwise) {
#ifndef __CUDA_ARCH__
      if (!holds) throw std::out_of_range(otherwise);
#endif
    }
  };

  /// The cells to call it for: the written rows of each plane in turn.
  [[nodiscard]] Extent extent() const {
    return {round.domain.along_x.size, round.written.count * round.domain.along_z.size};
  }

  STENCILSIM_INLINE void operator()(int x, int row) const {
    const int z = Is3d ? row / round.written.count : 0;
    const int y = round.written.first + row - z * round.written.count;
    const std::int64_t index = round.index(x, y, z);
    if (round.domain.updated.contains(x, y) && (!Is3d || round.domain.updated_planes.contains(z))) {
      round.output[index] = formula(Cell{x, wrapped(y, round.domain.along_y.size), z, *this, y});
    } else if (round.carries_rim) {
      round.output[index] = round.inputs[0][index];
    }
  }
};

}  // namespace stencilsim::detail
