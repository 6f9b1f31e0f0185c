// Functions of one variable that a kernel can evaluate. Outside their range they are NaN.
#pragma once

#include <limits>

#include "kernels/core/portable.hpp"

namespace stencilsim::rules {

template <class Real>
inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

inline constexpr int polynomial_terms = 7;

template <class R>
struct Polynomial {
  using Real = R;

  Real low;
  Real high;
  /// Its variable is (x − middle)·inverse_radius.
  Real middle;
  Real inverse_radius;
  Real coefficients[polynomial_terms];

  STENCILSIM_INLINE Real operator()(Real x) const {
    const Real u = (x - middle) * inverse_radius;
    Real sum = coefficients[polynomial_terms - 1];
    for_constants<polynomial_terms - 1>(
        [&]<int I>() { sum = fused(sum, u, coefficients[polynomial_terms - 2 - I]); });
    sum = x < low ? not_a_number<Real> : sum;
    return x > high ? not_a_number<Real> : sum;
  }
};

/// Of t in [0, 1).
template <class Real>
struct alignas(4 * sizeof(Real)) Cubic {
  Real constant;
  Real linear;
  Real quadratic;
  Real cubic;
};

/// Cubic pieces, from both ends of a range to its middle. A point's piece is named by the leading bits of the
/// floating-point number `offset` + (its distance from the nearer end)/(the width). An offset of ½ spaces the
/// pieces evenly; a tiny one crowds them toward the ends, where they can then follow a logarithm.
template <class R>
struct Spline {
  using Real = R;
  static constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;

  Real low;
  Real high;
  Real inverse_width;
  Real offset;
  /// Each octave has 2^this pieces.
  int octave_bits;
  /// Those from the low end and from the high end take turns.
  const Cubic<Real>* pieces;

  STENCILSIM_INLINE Real operator()(Real x) const {
    const bool is_upper = high - x < x - low;
    const Real distance = is_upper ? high - x : x - low;
    const Tag<Real> place = tag_in(fused(distance > 0 ? distance : 0, inverse_width, offset));
    const auto index = static_cast<int>(2 * ((place - tag_in(offset)) >> (fraction_bits - octave_bits)) +
                                        (is_upper ? Tag<Real>{1} : Tag<Real>{0}));
    const Tag<Real> rest = place << octave_bits & ((Tag<Real>{1} << fraction_bits) - 1);
    const Real t = carrying<Real>(rest | tag_in(Real{1})) - 1;
    const Cubic<Real>& piece = pieces[index];
    const Real value =
        fused(fused(fused(piece.cubic, t, piece.quadratic), t, piece.linear), t, piece.constant);
    return distance >= 0 ? value : not_a_number<Real>;
  }
};

/// For kernels that can afford to choose at run time.
template <class R>
struct AnyCurve {
  using Real = R;

  Polynomial<Real> polynomial;
  Spline<Real> spline;

  [[nodiscard]] STENCILSIM_INLINE bool is_polynomial() const { return spline.pieces == nullptr; }
  STENCILSIM_INLINE Real operator()(Real x) const { return is_polynomial() ? polynomial(x) : spline(x); }
};

}  // namespace stencilsim::rules
