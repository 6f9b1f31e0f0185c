#pragma once

#include "solver/phase_field/stepping/dynamics.hpp"
#include "solver/phase_field/system/rules.hpp"

namespace stencilsim::phase_field {

/// The rules with which a system is stepped.
struct StepRules {
  /// Throws TooLarge.
  StepRules(DiscreteSystem& system, RuleStyle style, bool is_euler);

  double rate_unit;
  /// For each of the system's fields.
  std::vector<bool> changes;
  RuleProgram rate;
  /// Of Euler or of RKC.
  RuleProgram step;
};

/// `fixed` gives the system's fields that do not change. It, and the rules, have to outlive the dynamics.
template <class Real>
std::unique_ptr<Dynamics<Real>> make_generated_dynamics(const Workspace<Real>& space, const StepRules& rules,
                                                        typename Observer<Real>::Inputs fixed,
                                                        std::uint64_t seed);

}  // namespace stencilsim::phase_field
