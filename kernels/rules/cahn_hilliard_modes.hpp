// The Cahn-Hilliard equation among the Laplacian's modes, at a uniform mobility, and its exponential
// integrator. Amplitudes are those of c − mean, and the scaling is that of cahn_hilliard.hpp.
#pragma once

#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "kernels/transforms/mode_maps.hpp"

namespace stencilsim::rules {

/// Replaces samples of c − mean by those of the potential's local part, less `shift` times c − mean.
template <class Real>
struct LocalPotential {
  AnyWell<AnyCurve<Real>> well;
  FieldView<Real> walls;
  bool is_wetted;
  Real mean;
  Real shift;
  Real normalisation;
  Samples<Real> samples;
  /// If set, c is taken from here.
  FieldView<Real> c = {};

  STENCILSIM_INLINE void operator()(int x, int y) const {
    Real& sample = samples(x, y);
    const Real value = c.data != nullptr ? c(x, y) : sample + mean;
    const Real slope = is_wetted ? well.slope(value, Wall<Real>{walls(x, y)}.wetting()) : well.slope(value);
    sample = (slope - shift * (value - mean)) * normalisation;
  }
};

/// A mode's rate is −decay(k²)·amplitude − k²·(the local potential's amplitude).
template <class Real>
struct ModeEquation {
  Modes<Real> modes;
  Real stiffness;
  Real damping;
  Real shift;

  [[nodiscard]] STENCILSIM_INLINE Real decay(Real k2) const {
    return k2 * (stiffness * k2 + shift) + damping;
  }
};

/// Completes the local potential's amplitudes, in place, to those of the potential or of the rate.
template <class Real>
struct CompleteModes {
  ModeEquation<Real> equation;
  bool to_rate;
  const Real* amplitudes;
  Real* local;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const std::int64_t i = equation.modes.index(x, y);
    const Real k2 = equation.modes.eigenvalue(x, y);
    local[i] = to_rate ? -equation.decay(k2) * amplitudes[i] - k2 * local[i]
                       : local[i] + equation.stiffness * k2 * amplitudes[i];
  }
};

/// The mean of −dx²·c∇²c.
template <class Real>
struct GradientOfModes {
  using Total = double;
  Modes<Real> modes;
  const Real* amplitudes;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    return modes.eigenvalue(x, y) * modes.power(x, amplitudes[modes.index(x, y)]);
  }
};

/// An RKC stage from a rate that is already known. All its arrays have one layout, and `last` may be `next`.
template <class Real>
struct StageFromRate {
  const RkcWeights<Real>* weights;
  Layout layout;
  const Real* start;
  const Real* start_rate;
  const Real* rate;
  const Real* last;
  Real* next;
  Real* older_change;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const std::int64_t i = layout.in_rows(x, y);
    Real c = last[i];
    Real older = last == start ? 0 : older_change[i];
    weights->advance(c, older, rate[i], start[i], start_rate[i]);
    next[i] = c;
    older_change[i] = older;
  }
};

/// φ₀(z) = exp z, and φₙ₊₁(z) = (φₙ(z) − 1/n!)/z, for z ≤ 0.
template <class Real>
struct alignas(4 * sizeof(Real)) Phi {
  Real zero;
  Real one;
  Real two;
  Real three;

  STENCILSIM_INLINE static Phi at(double z) {
    if (z < -0.25) {
      // Products of smaller exponentials would be denormal, and slow.
      const double exponential = z < -36 ? 0 : std::exp(z);
      const double inverse = 1 / z;
      const double first = (exponential - 1) * inverse;
      const double second = (first - 1) * inverse;
      return rounded(exponential, first, second, (second - 0.5) * inverse);
    }
    // Here those differences would cancel.
    double series = 1;
    for_constants<10>([&]<int I>() { series = 1 + z * (1.0 / (13 - I)) * series; });
    const double third = series * (1.0 / 6);
    const double second = 0.5 + z * third;
    return rounded(1 + z * (1 + z * second), 1 + z * second, second, third);
  }

  /// At 2z.
  [[nodiscard]] STENCILSIM_INLINE Phi doubled() const {
    return {zero * zero, (zero * one + one) / 2, (zero * two + one + two) / 4,
            (zero * three + one / 2 + two + three) / 8};
  }

 private:
  STENCILSIM_INLINE static Phi rounded(double a, double b, double c, double d) {
    return {static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c), static_cast<Real>(d)};
  }
};

/// A step of fourth-order exponential time differencing, in Krogstad's form.
template <class Real>
struct EtdStep {
  ModeEquation<Real> equation;
  Real scaled_step;
  const Real* start;
  /// The local potential at the start and at the first two stages. That of the third is in `out`.
  const Real* local[3];
  /// If set, the first stage keeps these for the others. A GPU works them out faster than it reads them.
  Phi<Real>* half_step;
  Real* out;
};

/// Writes the amplitudes at a stage, from 1 to 3, or with 4 at the step's end. That one also gives the mean
/// square of their distance from an embedded solution of second order.
template <class Real, int Stage>
struct EtdStage : EtdStep<Real> {
  using Total = double;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const Modes<Real>& modes = this->equation.modes;
    const std::int64_t i = modes.index(x, y);
    const Real k2 = modes.eigenvalue(x, y);
    const bool is_kept = this->half_step != nullptr;
    const Phi<Real> half = Stage > 1 && is_kept
                               ? this->half_step[i]
                               : Phi<Real>::at(-0.5 * this->scaled_step * this->equation.decay(k2));
    if (Stage == 1 && is_kept) this->half_step[i] = half;
    const Phi<Real> phi = Stage <= 2 ? half : half.doubled();
    const Real drive = -this->scaled_step * k2;
    const Real first = this->local[0][i];
    // The mean has no amplitude, and rounding must not give it one.
    const Real decayed = k2 > 0 ? phi.zero * this->start[i] : 0;
    Real change = phi.one * first * (Stage <= 2 ? Real{0.5} : 1);
    Real error = 0;
    if constexpr (Stage == 2) change += phi.two * (this->local[1][i] - first);
    if constexpr (Stage == 3) change += 2 * phi.two * (this->local[2][i] - first);
    if constexpr (Stage == 4) {
      const Real last = this->out[i];
      error = (4 * phi.three - 2 * phi.two) * (first - this->local[1][i] - this->local[2][i] + last);
      change += phi.two * (last - first) + error;
    }
    this->out[i] = decayed + drive * change;
    return modes.power(x, drive * error);
  }
};

}  // namespace stencilsim::rules
