// The work of TurnedCopies, as a device does it.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace stencilsim {

/// Gives one part of a turned value. It is in float64, since a phase that is rounded to float32 would amplify
/// or damp.
struct Turn {
  double of_real;
  double of_imaginary;

  STENCILSIM_INLINE double operator()(double re, double im) const { return of_real * re + of_imaginary * im; }
};

/// Successive values of one field that are set to others, turned by a phase.
struct alignas(16) TurnedStretch {
  /// Where the real parts begin, and the imaginary parts. A target is negative if it is not to be set.
  std::int64_t to[2];
  std::int64_t from[2];
  double cosine;
  double sine;
  int field;
  int count;

  [[nodiscard]] STENCILSIM_INLINE Turn turn(int part) const {
    return part == 0 ? Turn{cosine, -sine} : Turn{sine, cosine};
  }
};

/// A map whose row y is a stretch.
template <class Real>
struct CopyTurned {
  static constexpr int most_fields = 40;

  const TurnedStretch* stretches;
  Real* fields[most_fields];

  struct Row {
    Turn turns[2];
    const Real* from[2];
    Real* to[2];
    int length;

    STENCILSIM_INLINE void operator()(int i) const {
      const double re = from[0][i];
      const double im = from[1][i];
      to[0][i] = static_cast<Real>(turns[0](re, im));
      to[1][i] = static_cast<Real>(turns[1](re, im));
    }
  };

  [[nodiscard]] STENCILSIM_INLINE Row row(int y) const {
    const TurnedStretch stretch = stretches[y];
    Real* const values = fields[stretch.field];
    // A stretch with one target sets that twice, which keeps the loop free of branches.
    const int parts[]{stretch.to[0] < 0 ? 1 : 0, stretch.to[1] < 0 ? 0 : 1};
    return {{stretch.turn(parts[0]), stretch.turn(parts[1])},
            {values + stretch.from[0], values + stretch.from[1]},
            {values + (parts[0] == 0 ? stretch.to[0] : stretch.to[1]),
             values + (parts[1] == 0 ? stretch.to[0] : stretch.to[1])},
            stretch.count};
  }
};

}  // namespace stencilsim
