// The Cahn-Hilliard equation among the Laplacian's modes, at a uniform mobility, and its exponential
// integrator. Amplitudes are those of c − mean, and the scaling is that of cahn_hilliard.hpp.
#pragma once

#include "kernels/core/formulas.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "kernels/transforms/mode_maps.hpp"

namespace stencilsim::rules {

/// From c to f′/U.
template <class Real>
using SlopeFormula = Formulas<Real, 1, 1>;

/// The double well in place of a SlopeFormula, for kernels that are compiled ahead.
template <class Real>
struct DoubleWellSlope : DoubleWell<Real> {
  STENCILSIM_INLINE std::array<Real, 1> operator()(std::array<Real, 1> c) const {
    return {this->slope(c[0])};
  }
};

/// Replaces samples of c − mean by those of the potential's local part, less `shift` times c − mean.
template <class Real, class Slope>
struct LocalPotential {
  Slope formulas;
  /// If set, a wall adds wetting·(c − low_phase)(c − high_phase).
  FieldView<Real> wetting;
  Real low_phase;
  Real high_phase;
  Real mean;
  Real shift;
  Real normalisation;
  Samples<Real> samples;
  /// If set, c is taken from here.
  FieldView<Real> c = {};

  [[nodiscard]] STENCILSIM_INLINE std::array<Real, 1> formula_inputs(int x, int y) const {
    return {c.data != nullptr ? c(x, y) : samples(x, y) + mean};
  }
  STENCILSIM_INLINE void operator()(int x, int y, std::array<Real, 1> bulk) const {
    const Real value = formula_inputs(x, y)[0];
    const Real slope = wetting.data != nullptr
                           ? fused(wetting(x, y) * (value - low_phase), value - high_phase, bulk[0])
                           : bulk[0];
    samples(x, y) = (slope - shift * (value - mean)) * normalisation;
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

/// An RKC stage from a rate that is already known. All its arrays have one layout, and `start` may be `next`
/// if there is no other stage.
template <class Real>
struct StageFromRate {
  const RkcWeights<Real>* weights;
  bool is_first;
  Layout layout;
  const Real* start;
  const Real* start_rate;
  const Real* rate;
  Real* next;
  /// Null if there is no other stage.
  Real* last_change = nullptr;
  Real* older_change = nullptr;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const std::int64_t i = layout.in_rows(x, y);
    Real change = is_first ? 0 : last_change[i];
    Real older = is_first ? 0 : older_change[i];
    weights->advance(change, older, rate[i], start_rate[i]);
    next[i] = start[i] + change;
    if (last_change == nullptr) return;
    last_change[i] = change;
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
    // Near 0 the differences of the recurrence would cancel.
    double series = 1;
    for_constants<10>([&]<int I>() { series = 1 + z * (1.0 / (13 - I)) * series; });
    const double third = series * (1.0 / 6);
    const double second = 0.5 + z * third;
    return rounded(1 + z * (1 + z * second), 1 + z * second, second, third);
  }

  /// The four functions at 2z, from their values at z.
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
///
/// The linear part holds a moving interface back, so the step is taken for c − τ·v, where τ is the time
/// within it and v the velocity of the step before. Of that change of variable, only a term in each of the
/// first two stages is left.
template <class Real>
struct EtdStep {
  ModeEquation<Real> equation;
  Real scaled_step;
  const Real* start;
  /// v·step/2 is drift·(start − earlier).
  Real drift;
  const Real* earlier;
  /// The local potential at the start, without the shift, and at the three stages.
  const Real* local[4];
  /// If set, the first stage keeps the half step's φ here for the others. A GPU works them out faster than it
  /// reads them.
  Phi<Real>* half_step;
  /// The output may be one of the `local` arrays.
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
    const Real first = this->local[0][i] - this->equation.shift * this->start[i];
    Real carried = phi.zero * this->start[i];
    if constexpr (Stage <= 2)
      carried += (Stage == 1 ? 1 - phi.one : phi.one - 1) * this->drift * (this->start[i] - this->earlier[i]);
    Real change = phi.one * first * (Stage <= 2 ? Real{0.5} : 1);
    Real error = 0;
    if constexpr (Stage == 2) change += phi.two * (this->local[1][i] - first);
    if constexpr (Stage == 3) change += 2 * phi.two * (this->local[2][i] - first);
    if constexpr (Stage == 4) {
      const Real last = this->local[3][i];
      error = (4 * phi.three - 2 * phi.two) * (first - this->local[1][i] - this->local[2][i] + last);
      change += phi.two * (last - first) + error;
    }
    // The mean has no amplitude, and rounding must not give it one.
    this->out[i] = k2 > 0 ? carried + drive * change : 0;
    return modes.power(x, drive * error);
  }
};

/// How far a step's motion falls short. The error's estimate cannot see that, since it vanishes for stiff
/// modes; but the local potential at the step's end then differs from the one that drove it.
template <class Real>
struct EtdLag {
  /// Means over the grid, of the step's change δ.
  struct Total {
    /// δ times that difference.
    double work = 0;
    double squares = 0;
    /// With each mode over its k².
    double smoothed_squares = 0;

    STENCILSIM_INLINE Total& operator+=(const Total& other) {
      work += other.work;
      squares += other.squares;
      smoothed_squares += other.smoothed_squares;
      return *this;
    }
  };

  ModeEquation<Real> equation;
  const Real* start;
  const Real* end;
  const Real* last_stage_local;
  /// The local potential at the end, without the shift.
  const Real* end_local;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const Modes<Real>& modes = equation.modes;
    const std::int64_t i = modes.index(x, y);
    const Real k2 = modes.eigenvalue(x, y);
    if (k2 == 0) return {};
    const double change = end[i] - start[i];
    const double difference = end_local[i] - equation.shift * end[i] - last_stage_local[i];
    const double squares = modes.power(x, change);
    return {modes.weight(x) * change * difference, squares, squares * (1 / k2)};
  }
};

}  // namespace stencilsim::rules
