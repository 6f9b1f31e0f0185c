// The Cahn-Hilliard equation of the plain double well, by five-point differences. It is compiled ahead, so
// that the commonest case needs only a GPU's driver. All other phase fields get generated rules.
//
// The potential is stored as m = μ/U, and a rate as ∂c/∂t·dx²/(M·U), where the host chooses U. All magnitudes
// of the user's units then meet in one factor per step.
#pragma once

#include "kernels/core/rule.hpp"
#include "kernels/rules/phase_field_observers.hpp"

namespace stencilsim::rules {

template <class Real>
struct DoubleWell {
  /// The phases lie at middle ± √half_gap_squared.
  Real middle;
  Real half_gap_squared;

  /// f/U.
  [[nodiscard]] STENCILSIM_INLINE Real energy(Real c) const {
    const Real depth = fused(c - middle, c - middle, -half_gap_squared);
    return depth * depth / 4;
  }
  /// f′/U.
  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c) const {
    const Real offset = c - middle;
    return offset * fused(offset, offset, -half_gap_squared);
  }
  /// slope(from + by) − slope(from).
  [[nodiscard]] STENCILSIM_INLINE Real slope_change(Real from, Real by) const {
    const Real offset = from - middle;
    return by * fused(3 * offset, offset + by, fused(by, by, -half_gap_squared));
  }
};

struct CahnHilliardLayout {
  enum Feature : Features { walled = 1 };
  /// A rule's own fields come after these.
  enum Name { c, potential, walls, common_fields };
  static constexpr std::array variants{Variant{}, Variant{walled}};

  template <int Field, class Written>
  using Around = Pass<Written, At<Field, -1, 0>, At<Field, 1, 0>, At<Field, 0, -1>, At<Field, 0, 1>>;
  struct Potential : Around<c, Writes<potential>> {};

  template <class... Roles>
  static constexpr auto fields_with(Role of_c, Roles... own) {
    return std::array<FieldSpec, common_fields + sizeof...(own)>{
        {{of_c}, {Role::scratch}, {.role = Role::constant, .feature = walled}, {own}...}};
  }
};

/// The right-hand side, in two passes: the potential, and the transport that it drives.
template <class R>
struct CahnHilliard : CahnHilliardLayout {
  using Real = R;

  DoubleWell<Real> well;
  /// κ/(U·dx²).
  Real stiffness;
  /// dx²/dy².
  Real aspect;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    cell[potential] = fused(-stiffness, laplacian<c>(cell), well.slope(cell[c]));
  }

  template <class Cell>
  STENCILSIM_INLINE Real rate(const Cell& cell) const {
    return laplacian<potential>(cell);
  }

 protected:
  /// dx²·∇², as the sum of the differences across the open faces. What leaves a cell enters its neighbour.
  template <int Field, class Cell>
  STENCILSIM_INLINE Real laplacian(const Cell& cell) const {
    const Real along_x = across<Field, -1, 0>(cell) + across<Field, 1, 0>(cell);
    const Real along_y = across<Field, 0, -1>(cell) + across<Field, 0, 1>(cell);
    return fused(aspect, fused(Real{-2}, cell[Field], along_y), fused(Real{-2}, cell[Field], along_x));
  }

 private:
  /// What lies across a face. A wall mirrors the cell.
  template <int Field, int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real across(const Cell& cell) {
    const Real beyond = neighbour<Field, Dx, Dy>(cell);
    if constexpr (Cell::has(walled))
      return either(Wall<Real>{cell[walls]}.template closes<Dx, Dy>(), cell[Field], beyond);
    return beyond;
  }
};

/// The free energy over U, per area of a cell.
template <class Real>
struct DoubleWellEnergy {
  using Total = double;

  DoubleWell<double> well;
  double stiffness;
  double aspect;
  FieldView<Real> c;
  FieldView<Real> walls;
  Extent extent;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const Wall<Real> wall{walls(x, y)};
    if (wall.is_empty()) return 0;
    const double here = c(x, y);
    const double east = wall.has(closed_east) ? 0 : c(x + 1 < extent.width ? x + 1 : 0, y) - here;
    const double north = wall.has(closed_north) ? 0 : c(x, y + 1 < extent.height ? y + 1 : 0) - here;
    return well.energy(here) + stiffness / 2 * (east * east + aspect * north * north);
  }
};

}  // namespace stencilsim::rules
