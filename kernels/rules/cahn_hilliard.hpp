// The Cahn-Hilliard equation with a double well, on cell centres, and its explicit integrators.
//
// The potential is stored as m = μ/4W, and a rate as dx²·∇²m. All magnitudes of the user's units then meet
// in one factor per step, which the host works out in float64.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim::rules {

/// The tag in the `walls` field: which of a cell's faces nothing crosses.
enum ClosedFace : unsigned { closed_west = 1, closed_east = 2, closed_south = 4, closed_north = 8 };

struct CahnHilliardLayout {
  enum Feature : Features { walled = 1 };
  enum Name { c, potential, walls, common_fields };

  static constexpr FieldSpec walls_spec{.role = Role::constant, .feature = walled};
  static constexpr std::array variants{Variant{}, Variant{walled}};

  template <int Field, class Written>
  using AroundPass = Pass<Written, At<Field, -1, 0>, At<Field, 1, 0>, At<Field, 0, -1>, At<Field, 0, 1>>;
  struct Potential : AroundPass<c, Writes<potential>> {};
};

/// What all the rules below share.
template <class R>
struct CahnHilliard : CahnHilliardLayout {
  using Real = R;

  /// The wells lie at middle ± √half_gap_squared.
  Real middle;
  Real half_gap_squared;
  /// κ/(4W·dx²).
  Real stiffness;
  /// dx²/dy².
  Real aspect;

  /// f/4W.
  [[nodiscard]] STENCILSIM_INLINE double bulk_energy(double value) const {
    const double depth = (value - middle) * (value - middle) - half_gap_squared;
    return depth * depth / 4;
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    const Real offset = cell[c] - middle;
    const Real slope = offset * fused(offset, offset, -half_gap_squared);
    cell[potential] = fused(-stiffness, laplacian<c>(cell), slope);
  }

  /// dx²·∇², as the sum of the differences across the open faces. What leaves a cell enters its neighbour.
  template <int Field, class Cell>
  STENCILSIM_INLINE Real laplacian(const Cell& cell) const {
    const Real here = cell[Field];
    const auto across = [&](ClosedFace face, Real there) {
      if constexpr (Cell::has(walled)) return (tag_in(cell[walls]) & face) != 0 ? here : there;
      return there;
    };
    const Real along_x = across(closed_west, neighbour<Field, -1, 0>(cell)) +
                         across(closed_east, neighbour<Field, 1, 0>(cell));
    const Real along_y = across(closed_south, neighbour<Field, 0, -1>(cell)) +
                         across(closed_north, neighbour<Field, 0, 1>(cell));
    return fused(aspect, fused(Real{-2}, here, along_y), fused(Real{-2}, here, along_x));
  }
};

/// The potential of a state, for output.
template <class Real>
struct PotentialOf : CahnHilliard<Real> {
  static constexpr std::array fields{FieldSpec{Role::constant}, FieldSpec{Role::result},
                                     CahnHilliardLayout::walls_spec};
  using Passes = std::tuple<CahnHilliardLayout::Potential>;
};

/// The right-hand side at a state.
template <class Real>
struct RateOf : CahnHilliard<Real> {
  using Names = CahnHilliardLayout;
  enum { rate = Names::common_fields };
  static constexpr std::array fields{FieldSpec{Role::constant}, FieldSpec{Role::scratch}, Names::walls_spec,
                                     FieldSpec{Role::result}};
  struct Transport : Names::AroundPass<Names::potential, Writes<rate>> {};
  using Passes = std::tuple<Names::Potential, Transport>;

  using CahnHilliard<Real>::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[rate] = this->template laplacian<Names::potential>(cell);
  }
};

template <class Real>
struct EulerStep : CahnHilliard<Real> {
  using Names = CahnHilliardLayout;
  static constexpr std::array fields{FieldSpec{Role::state}, FieldSpec{Role::scratch}, Names::walls_spec};
  struct Transport : Names::AroundPass<Names::potential, Writes<Names::c>> {};
  using Passes = std::tuple<Names::Potential, Transport>;

  /// dt·M·4W/dx².
  Real scaled_step;

  using CahnHilliard<Real>::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[Names::c] = fused(scaled_step, this->template laplacian<Names::potential>(cell), cell[Names::c]);
  }
};

/// A stage's change from the step's start is this mix of the last two stages' changes and of two rates.
template <class Real>
struct RkcWeights {
  Real last;
  Real older;
  Real rate;
  Real start_rate;
};

/// One stage of a Runge-Kutta-Chebyshev step. It works on changes, so that weights that do not quite sum to
/// one cannot make the mass drift.
template <class Real>
struct RkcStage : CahnHilliard<Real> {
  using Names = CahnHilliardLayout;
  enum { older_change = Names::common_fields, start, start_rate };
  static constexpr std::array fields{FieldSpec{Role::state},    FieldSpec{Role::scratch},
                                     Names::walls_spec,         FieldSpec{Role::state},
                                     FieldSpec{Role::constant}, FieldSpec{Role::constant}};
  struct Transport : Names::AroundPass<Names::potential, Writes<Names::c, older_change>> {};
  using Passes = std::tuple<Names::Potential, Transport>;

  /// One for each stage, with the scaled step in those of the rates.
  const RkcWeights<Real>* weights;

  using CahnHilliard<Real>::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    const RkcWeights<Real>& weight = weights[cell.step];
    const Real last_change = cell[Names::c] - cell[start];
    Real change = weight.start_rate * cell[start_rate];
    change = fused(weight.older, cell[older_change], change);
    change = fused(weight.last, last_change, change);
    change = fused(weight.rate, this->template laplacian<Names::potential>(cell), change);
    cell[older_change] = last_change;
    cell[Names::c] = cell[start] + change;
  }
};

}  // namespace stencilsim::rules
