// The rules that are built on a Cahn-Hilliard equation: its explicit integrators, and what they need.
#pragma once

#include "kernels/rules/cahn_hilliard.hpp"

namespace stencilsim::rules {

/// The potential of a state, for output.
template <class Equation>
struct PotentialOf : Equation {
  static constexpr auto fields = [] {
    auto specs = Equation::fields_with(Role::constant);
    specs[CahnHilliardLayout::potential].role = Role::result;
    return specs;
  }();
  using Passes = std::tuple<typename Equation::Potential>;
};

/// The right-hand side at a state.
template <class Equation>
struct RateOf : Equation {
  enum { result = Equation::common_fields };
  static constexpr auto fields = Equation::fields_with(Role::constant, Role::result);
  using Potential = typename Equation::Potential;
  struct Transport : Equation::template TransportPass<Writes<result>> {};
  using Passes = std::tuple<Potential, Transport>;

  using Equation::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[result] = this->rate(cell);
  }
};

template <class Equation>
struct EulerStep : Equation {
  static constexpr const char* name = Equation::is_bare ? "euler" : "";
  static constexpr int c = Equation::c;
  static constexpr auto fields = Equation::fields_with(Role::state);
  using Potential = typename Equation::Potential;
  struct Transport : Equation::template TransportPass<Writes<c>> {};
  using Passes = std::tuple<Potential, Transport>;

  /// dt·M₀·U/dx².
  typename Equation::Real scaled_step;

  using Equation::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[c] = fused(scaled_step, this->rate(cell), cell[c]);
  }
};

/// A stage's change from the step's start is this mix of the last two stages' changes and of two rates. On
/// changes, weights that do not quite sum to one cannot make the mass drift. A change from before the first
/// stage has the weight 0, so any finite number will do for it.
template <class Real>
struct alignas(16) RkcWeights {
  Real last;
  Real older;
  Real rate;
  Real start_rate;

  STENCILSIM_INLINE void advance(Real& change, Real& older_change, Real rate_now, Real rate_at_start) const {
    const Real known = fused(last, change, fused(older, older_change, start_rate * rate_at_start));
    older_change = change;
    change = fused(rate, rate_now, known);
  }
};

/// One stage of a Runge-Kutta-Chebyshev step. Its `state` is c before the first stage and after the last.
template <class Equation, class Real = typename Equation::Real>
struct RkcStage : Equation {
  static constexpr const char* name = Equation::is_bare ? "rkc" : "";
  static constexpr int c = Equation::c;
  enum { older_change = Equation::common_fields, start, start_rate };
  static constexpr int state = c;
  static constexpr auto fields =
      Equation::fields_with(Role::state, Role::state, Role::constant, Role::constant);
  using Potential = typename Equation::Potential;
  struct Transport : Equation::template TransportPass<Writes<c, older_change>> {};
  using Passes = std::tuple<Potential, Transport>;

  /// Each stage has its weights. Those of the rates include the scaled step.
  using StepValues = RkcWeights<Real>;
  const StepValues* step_values;
  int stages = 0;

  using Equation::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    Real change = cell[c] - cell[start];
    cell.of_step.advance(change, cell[older_change], this->rate(cell), cell[start_rate]);
    cell[c] = cell[start] + change;
  }
};

/// In float32, c would round small changes away, and mass with them. So between the stages the state is the
/// change itself, and c is formed only to work out the rate.
template <class Equation>
struct RkcStage<Equation, float> : Equation {
  static constexpr int c = Equation::c;
  enum { state = Equation::common_fields, older_change, start, start_rate };
  static constexpr auto fields =
      Equation::fields_with(Role::scratch, Role::state, Role::state, Role::constant, Role::constant);
  struct Sum : Pass<Writes<c>> {};
  using Potential = typename Equation::Potential;
  struct Transport : Equation::template TransportPass<Writes<state, older_change>> {};
  using Passes = std::tuple<Sum, Potential, Transport>;

  using StepValues = RkcWeights<float>;
  const StepValues* step_values;
  int stages = 0;

  template <class Cell>
  STENCILSIM_INLINE void apply(Sum /*pass*/, Cell& cell) const {
    cell[c] = fused(cell.step == 0 ? 0.0F : 1.0F, cell[start], cell[state]);
  }
  using Equation::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell.of_step.advance(cell[state], cell[older_change], this->rate(cell), cell[start_rate]);
    cell[state] = fused(cell.step + 1 == stages ? 1.0F : 0.0F, cell[start], cell[state]);
  }
};

/// The bare double well can do without c, and so without its pass: the rate is the start's, plus what the
/// change of the potential drives.
template <>
struct RkcStage<PlainEquation<float>, float> : PlainEquation<float> {
  static constexpr const char* name = "rkc";
  static constexpr int state = c;
  enum { older_change = common_fields, start, start_rate };
  static constexpr auto fields = fields_with(Role::state, Role::state, Role::constant, Role::constant);
  struct Transport : TransportPass<Writes<state, older_change>> {};
  using Passes = std::tuple<Potential, Transport>;

  using StepValues = RkcWeights<float>;
  const StepValues* step_values;
  int stages = 0;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    cell[potential] = fused(-stiffness, laplacian<state>(cell), well.slope_change(cell[start], cell[state]));
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    StepValues weights = cell.of_step;
    weights.start_rate += weights.rate;
    weights.advance(cell[state], cell[older_change], rate(cell), cell[start_rate]);
    cell[state] = fused(cell.step + 1 == stages ? 1.0F : 0.0F, cell[start], cell[state]);
  }
};

}  // namespace stencilsim::rules
