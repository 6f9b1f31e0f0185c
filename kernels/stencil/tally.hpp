// The reductions behind statistics_of.
#pragma once

#include "kernels/core/field.hpp"

namespace stencilsim::detail {

template <class Real>
struct Tally {
  struct Total {
    double sum = 0;
    double magnitudes = 0;
    double squares = 0;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;

    STENCILSIM_INLINE Total& operator+=(const Total& other) {
      sum += other.sum;
      magnitudes += other.magnitudes;
      squares += other.squares;
      least = other.least < least ? other.least : least;
      greatest = other.greatest > greatest ? other.greatest : greatest;
      return *this;
    }
  };

  FieldView<Real> field;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double value = field(x, y);
    return {value, ::fabs(value), value * value, value, value};
  }
};

/// The tally of the cell (x, y) in all planes.
template <class Real>
struct TallyAlongZ {
  using Total = typename Tally<Real>::Total;

  FieldView<Real> field;
  std::int64_t plane_pitch;
  int depth;

  [[nodiscard]] STENCILSIM_INLINE Tally<Real> of_plane(int z) const {
    return {{field.data + z * plane_pitch, {nullptr, field.layout.pitch}, field.row_zero, field.period}};
  }
  STENCILSIM_INLINE Total operator()(int x, int y) const {
    Total total;
    for (int z = 0; z < depth; ++z) total += of_plane(z)(x, y);
    return total;
  }
};

}  // namespace stencilsim::detail
