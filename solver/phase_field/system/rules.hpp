// The rules that are generated from a system. Each has the system's fields first, and then those named here.
#pragma once

#include "kernels/generated/rule_program.hpp"
#include "solver/output/formats.hpp"
#include "solver/phase_field/system/discrete_system.hpp"

namespace stencilsim::phase_field {

using generated::RuleProgram;

struct RuleStyle {
  Precision precision;
  /// Whether the steps work in float64, whatever the precision of the fields.
  bool is_wide = false;
  /// Rates are stored as multiples of this.
  double rate_unit = 1;
};

/// A rule's numbers begin with the time. Then come those of its own kind.
inline constexpr int first_own_number = 1;

/// Works out discrete expressions in float64, with a result for each. Their `number` symbols are its numbers.
RuleProgram observer_rule(DiscreteSystem& system, const std::vector<Expr>& values, Precision precision);

/// Has a result for each field that changes.
RuleProgram rate_rule(DiscreteSystem& system, RuleStyle style);

/// Its numbers are DiscreteSystem::StepNumber.
RuleProgram euler_rule(DiscreteSystem& system, RuleStyle style);

/// One stage of an RKC step. A system's field has its value before the first stage and after the last. For
/// each that changes, there follow the older change, the start and the start's rate. The numbers are
/// rules::RkcWeights, whether the stage is a later one, and whether it is the last.
RuleProgram stage_rule(DiscreteSystem& system, RuleStyle style);

/// How far a discrete expression looks, in cells.
int reach_of(DiscreteSystem& system, Expr value);

}  // namespace stencilsim::phase_field
