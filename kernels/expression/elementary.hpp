// The functions that free energies use most. Unlike those of the C library, they vectorise on a CPU, and have
// the same bits on every device. log and exp are within 1.5 ulp of the truth, and the others within 4.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/core/portable.hpp"

namespace stencilsim::expression {

template <class Real>
struct Floating {
  using Limits = std::numeric_limits<Real>;
  static constexpr bool is_wide = sizeof(Real) == 8;
  static constexpr int fraction_bits = Limits::digits - 1;
  static constexpr int bias = is_wide ? 1023 : 127;
  /// The integers that a Real near this holds lie in the last bits of its fraction.
  static constexpr Real integer_scale = Real(Tag<Real>{1} << fraction_bits);
  /// ln 2 as a sum of two numbers.
  static constexpr Real ln2_high = Real(0.6931471805599453);
  static constexpr Real ln2_low = Real(is_wide ? 2.3190468138462996e-17 : -1.9046543e-9);

  /// 2^k, for a whole number k within the range of normal exponents.
  STENCILSIM_INLINE static Real two_to_the(Real k) {
    return carrying<Real>(tag_in(k + (integer_scale + bias)) << fraction_bits);
  }
};

/// Horner's rule, with the coefficients in rising powers.
template <class Real, class... Rest>
STENCILSIM_INLINE Real polynomial([[maybe_unused]] Real x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Real(first);
  } else {
    return fused(polynomial(x, rest...), x, Real(first));
  }
}

/// a/b, rounded as ever, for b between 1 and 4 and an `a` that is 0 or of ordinary size. On a GPU that spares
/// the call which a division keeps ready for other operands, and the registers that such a call takes.
STENCILSIM_INLINE double ordinary_quotient(double a, double b) {
#ifdef __CUDA_ARCH__
  double inverse = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
  const double miss = fused(-b, inverse, 1.0);
  inverse = fused(inverse, fused(miss, miss, miss), inverse);
  inverse = fused(inverse, fused(-b, inverse, 1.0), inverse);
  return fused(inverse, fused(-b, a * inverse, a), a * inverse);
#else
  return a / b;
#endif
}

/// ln(1 + f) − f + plus, for 1 + f in [√½, √2]. The polynomials interpolate their series at Chebyshev points.
template <class Real>
STENCILSIM_INLINE Real logarithm_tail(Real f, Real plus) {
  if constexpr (Floating<Real>::is_wide) {
    // ln(1 + f) = 2·atanh(s). Even and odd powers go apart, which halves the chain of dependent operations.
    const Real s = ordinary_quotient(f, 2 + f);
    const Real z = s * s;
    const Real even =
        polynomial(z * z, 0.666666666666667, 0.2857142862597826, 0.18182889158299903, 0.14616463258958007);
    const Real odd = polynomial(z * z, 0.399999999998995, 0.22222211134341624, 0.15331720502376558);
    return fused(s, fused(z, fused(z, odd, even), -f), plus);
  } else {
    return fused(f * f,
                 polynomial(f, -0.5, 0.333333307, -0.250003064, 0.200010451, -0.166412814, 0.142144958,
                            -0.129981841, 0.126223213, -0.0790274467),
                 plus);
  }
}

template <class Real>
STENCILSIM_INLINE Real logarithm(Real x) {
  using F = Floating<Real>;
  const bool is_denormal = x < F::Limits::min();
  // x = 2^k·(1 + f), with 1 + f in [√½, √2).
  const Tag<Real> root_half = tag_in(Real(0.7071067811865476));
  const Tag<Real> shifted = tag_in(is_denormal ? x * F::integer_scale : x) + (tag_in(Real{1}) - root_half);
  const Real k = carrying<Real>(shifted >> F::fraction_bits | tag_in(F::integer_scale)) -
                 (is_denormal ? F::integer_scale + (F::bias + F::fraction_bits) : F::integer_scale + F::bias);
  const Real f = carrying<Real>((shifted & ((Tag<Real>{1} << F::fraction_bits) - 1)) + root_half) - 1;
  Real result = fused(k, F::ln2_high, f + logarithm_tail(f, k * F::ln2_low));
  result = x <= F::Limits::max() ? result : x;
  result = x == 0 ? -F::Limits::infinity() : result;
  return x < 0 ? F::Limits::quiet_NaN() : result;
}

/// eˣ = 2^power·(1 + excess).
template <class Real>
struct SplitExponential {
  Real power;
  Real excess;

  STENCILSIM_INLINE static SplitExponential of(Real x) {
    using F = Floating<Real>;
    constexpr Real rounder = Real(1.5) * F::integer_scale;
    const Real k = fused(x, Real(1.4426950408889634), rounder) - rounder;
    const Real r = fused(k, -F::ln2_low, fused(k, -F::ln2_high, x));
    // Taylor's series, for |r| ≤ ln 2/2.
    if constexpr (F::is_wide) {
      return {
          k, fused(r * r,
                   polynomial(r, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320,
                              1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800),
                   r)};
    } else {
      return {k,
              fused(r * r, polynomial(r, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040), r)};
    }
  }
};

template <class Real>
STENCILSIM_INLINE Real exponential(Real x) {
  using F = Floating<Real>;
  // Beyond this, the result is 0 or infinite.
  constexpr Real limit = F::bias;
  x = x > limit ? limit : x;
  const auto [power, excess] = SplitExponential<Real>::of(x < -limit ? -limit : x);
  // In two factors, since 2^power alone may be out of range.
  const Real half = power * Real(0.5) + Real(1.5) * F::integer_scale - Real(1.5) * F::integer_scale;
  return (1 + excess) * F::two_to_the(half) * F::two_to_the(power - half);
}

template <class Real>
STENCILSIM_INLINE Real hyperbolic_tangent(Real x) {
  constexpr Real saturated = 20;
  const Real size = std::abs(x) > saturated ? saturated : std::abs(x);
  const auto [power, excess] = SplitExponential<Real>::of(2 * size);
  const Real scale = Floating<Real>::two_to_the(power);
  const Real less_one = fused(scale, excess, scale - 1);
  return std::copysign(less_one / (less_one + 2), x);
}

template <class Real>
STENCILSIM_INLINE Real hypotenuse(Real a, Real b) {
  // Scaling by a power of two is exact, and keeps the squares in range.
  constexpr Real far = Real(Floating<Real>::is_wide ? 0x1p600 : 0x1p90);
  constexpr Real large = Real(Floating<Real>::is_wide ? 0x1p500 : 0x1p50);
  const Real size = std::abs(a) + std::abs(b);
  const Real scale = size > large ? 1 / far : size < 1 / large ? far : 1;
  const Real inverse = size > large ? far : size < 1 / large ? 1 / far : 1;
  return std::sqrt(fused(a * scale, a * scale, (b * scale) * (b * scale))) * inverse;
}

}  // namespace stencilsim::expression
