// The rules of the plain double well: its explicit integrators, and what they need.
#pragma once

#include "kernels/rules/cahn_hilliard.hpp"
#include "kernels/rules/rkc.hpp"

namespace stencilsim::rules {

/// The potential of a state, for output.
template <class Real>
struct PotentialOf : CahnHilliard<Real> {
  using Base = CahnHilliardLayout;
  static constexpr auto fields = [] {
    auto specs = Base::fields_with(Role::constant);
    specs[Base::potential].role = Role::result;
    return specs;
  }();
  using Passes = std::tuple<Base::Potential>;
};

/// The right-hand side at a state.
template <class Real>
struct RateOf : CahnHilliard<Real> {
  using Base = CahnHilliardLayout;
  enum { result = Base::common_fields };
  static constexpr auto fields = Base::fields_with(Role::constant, Role::result);
  struct Transport : Base::Around<Base::potential, Writes<result>> {};
  using Passes = std::tuple<Base::Potential, Transport>;

  using CahnHilliard<Real>::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[result] = this->rate(cell);
  }
};

template <class Real>
struct EulerStep : CahnHilliard<Real> {
  using Base = CahnHilliardLayout;
  static constexpr const char* name = "euler";
  static constexpr int c = Base::c;
  static constexpr auto fields = Base::fields_with(Role::state);
  struct Transport : Base::Around<Base::potential, Writes<c>> {};
  using Passes = std::tuple<Base::Potential, Transport>;

  /// dt·M·U/dx².
  Real scaled_step;

  using CahnHilliard<Real>::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[c] = fused(scaled_step, this->rate(cell), cell[c]);
  }
};

/// One stage of a Runge-Kutta-Chebyshev step. In float32, c would round small changes away, and mass with
/// them. So between the stages the state is the change itself, and the rate is the start's plus what the
/// change of the potential drives.
template <class Real>
struct RkcStage : CahnHilliard<Real> {
  using Base = CahnHilliardLayout;
  static constexpr const char* name = "rkc";
  static constexpr bool holds_change = sizeof(Real) == sizeof(float);
  /// It is c before the first stage and after the last.
  static constexpr int state = Base::c;
  enum { older_change = Base::common_fields, start, start_rate };
  static constexpr auto fields = Base::fields_with(Role::state, Role::state, Role::constant, Role::constant);
  struct Transport : Base::Around<Base::potential, Writes<state, older_change>> {};
  using Passes = std::tuple<Base::Potential, Transport>;

  /// Each stage has its weights. Those of the rates include the scaled step.
  using StepValues = RkcWeights<Real>;
  const StepValues* step_values;
  int stages = 0;

  template <class Cell>
  STENCILSIM_INLINE void apply(Base::Potential pass, Cell& cell) const {
    if constexpr (holds_change) {
      cell[Base::potential] = fused(-this->stiffness, this->template laplacian<state>(cell),
                                    this->well.slope_change(cell[start], cell[state]));
    } else {
      CahnHilliard<Real>::apply(pass, cell);
    }
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    if constexpr (holds_change) {
      StepValues weights = cell.of_step;
      weights.start_rate += weights.rate;
      weights.advance(cell[state], cell[older_change], this->rate(cell), cell[start_rate]);
      cell[state] = fused(cell.step + 1 == stages ? 1.0F : 0.0F, cell[start], cell[state]);
    } else {
      Real change = cell[state] - cell[start];
      cell.of_step.advance(change, cell[older_change], this->rate(cell), cell[start_rate]);
      cell[state] = cell[start] + change;
    }
  }
};

}  // namespace stencilsim::rules
