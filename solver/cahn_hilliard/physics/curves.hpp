// f, f′ and M in the form and the units that kernels take.
#pragma once

#include <vector>

#include "kernels/core/buffer.hpp"
#include "solver/cahn_hilliard/physics/scales.hpp"
#include "solver/cahn_hilliard/physics/spline_fit.hpp"

namespace stencilsim::cahn_hilliard {

/// A polynomial, or else a spline.
struct CurvePlan {
  Range range;
  /// In powers of (c − middle)/radius.
  std::vector<double> terms;
  double middle = 0;
  double radius = 1;
  SplineFit spline;
};

struct CurvePlans {
  CurvePlan energy;
  CurvePlan slope;
  /// Of the same form as the slope.
  CurvePlan mobility;
};

CurvePlans plan_curves(const Scales& scales, Diagnostics& diagnostics);

template <class Real>
class DeviceCurve {
 public:
  DeviceCurve(Device& device, const CurvePlan& plan) {
    const auto real = [](double value) { return static_cast<Real>(value); };
    std::vector<rules::Cubic<Real>> pieces;
    pieces.reserve(plan.spline.pieces.size());
    for (const auto [a, b, c, d] : plan.spline.pieces) pieces.push_back({real(a), real(b), real(c), real(d)});
    pieces_ = Buffer(device, pieces);
    const Real low = real(plan.range.low);
    const Real high = real(plan.range.high);
    curve_ = {{low, high, real(plan.middle), real(1 / plan.radius), {}},
              {low, high, real(1 / (double{high} - low)), real(plan.spline.offset), plan.spline.octave_bits,
               pieces_.data()}};
    std::ranges::transform(plan.terms, curve_.polynomial.coefficients, real);
  }

  [[nodiscard]] const rules::AnyCurve<Real>& get() const { return curve_; }

 private:
  Buffer<rules::Cubic<Real>> pieces_;
  rules::AnyCurve<Real> curve_{};
};

}  // namespace stencilsim::cahn_hilliard
