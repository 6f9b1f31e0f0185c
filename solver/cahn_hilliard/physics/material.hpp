#pragma once

#include "solver/cahn_hilliard/physics/scales.hpp"

namespace stencilsim::cahn_hilliard {

/// The free energy and the mobility as kernels work them out: over U and M₀, and without holes.
class Material {
  using Expr = expression::Expr;

 public:
  explicit Material(const Scales& scales);

  /// These two are NaN outside the free energy's range, so a step fails as soon as one of its stages leaves
  /// it.
  [[nodiscard]] Expr energy(Expr c) const { return of_order(0, within_range(c)); }
  [[nodiscard]] Expr slope(Expr c) const { return of_order(1, within_range(c)); }
  [[nodiscard]] Expr curvature(Expr c) const { return of_order(2, c); }
  /// One that is negative or undefined counts as 0.
  [[nodiscard]] Expr mobility(Expr c) const;

  /// Whether float32 gets f′ and M right to about the rounding of c, over the values that are likely to come.
  /// That may fail where a formula has the magnitudes of SI units, or takes the difference of large terms.
  [[nodiscard]] bool suits_float32() const;

 private:
  [[nodiscard]] Expr within_range(Expr c) const;
  [[nodiscard]] Expr of_order(int order, Expr c) const;

  const Scales& scales_;
  /// f, f′ and f″.
  std::vector<Formula> derivatives_;
  Formula mobility_;
};

}  // namespace stencilsim::cahn_hilliard
