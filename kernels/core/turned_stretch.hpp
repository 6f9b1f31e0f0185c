// The work of TurnedCopies, as a device does it.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace stencilsim {

/// Gives one part of a turned value. A phase that is rounded to float32 would amplify or damp, so each factor
/// is the sum of a coarse and a fine term.
template <class Real>
class Turn {
 public:
  STENCILSIM_INLINE Turn(double of_real, double of_imaginary) : re_(of_real), im_(of_imaginary) {}

  STENCILSIM_INLINE Real operator()(Real re, Real im) const {
    return fused(re_.coarse, re, fused(im_.coarse, im, fused(re_.fine, re, im_.fine * im)));
  }

 private:
  struct Factor {
    Real coarse;
    Real fine;

    /// A fine term of less than the last place would be rounded away, always in the same direction.
    STENCILSIM_INLINE explicit Factor(double value)
        : coarse(static_cast<Real>(::rint(256 * value) / 256)), fine(static_cast<Real>(value - coarse)) {}
  };

  Factor re_;
  Factor im_;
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

  template <class Real>
  [[nodiscard]] STENCILSIM_INLINE Turn<Real> turn(int part) const {
    return {part == 0 ? cosine : sine, part == 0 ? -sine : cosine};
  }
};

/// A map whose row y is a stretch.
template <class Real>
struct CopyTurned {
  static constexpr int most_fields = 40;

  const TurnedStretch* stretches;
  Real* fields[most_fields];

  struct Row {
    Turn<Real> turns[2];
    const Real* from[2];
    Real* to[2];
    int length;

    STENCILSIM_INLINE void operator()(int i) const {
      const Real re = from[0][i];
      const Real im = from[1][i];
      to[0][i] = turns[0](re, im);
      to[1][i] = turns[1](re, im);
    }
  };

  [[nodiscard]] STENCILSIM_INLINE Row row(int y) const {
    const TurnedStretch stretch = stretches[y];
    Real* const values = fields[stretch.field];
    // A stretch with one target sets that twice, which keeps the loop free of branches.
    const int parts[]{stretch.to[0] < 0 ? 1 : 0, stretch.to[1] < 0 ? 0 : 1};
    return {{stretch.turn<Real>(parts[0]), stretch.turn<Real>(parts[1])},
            {values + stretch.from[0], values + stretch.from[1]},
            {values + (parts[0] == 0 ? stretch.to[0] : stretch.to[1]),
             values + (parts[1] == 0 ? stretch.to[0] : stretch.to[1])},
            stretch.count};
  }
};

}  // namespace stencilsim
