#pragma once

#include "solver/phase_field/system/rules.hpp"

namespace stencilsim::phase_field {

/// Formulas of integrals, means and extremes over the domain, which may lie within one another.
///
/// They are worked out as a list of numbers: the time, the unit of the model's second field, and then the
/// result of each reduction.
struct Measurement {
  /// The index of the `number` symbol for that unit.
  static constexpr int unit_number = 0;
  static constexpr int most_reductions = 64;

  struct Reduction {
    Symbol::Kind kind;
    /// The system's field that it runs over or, without one, the result of its level's rule.
    std::optional<int> field;
    std::size_t result;
    /// The place of its value among the numbers.
    std::size_t number;
  };

  /// Reductions that need only those of earlier levels.
  struct Level {
    std::vector<Reduction> reductions;
    std::size_t results = 0;
    std::optional<RuleProgram> rule;
  };

  /// The formulas' operators have to be discrete. Throws TooLarge.
  Measurement(DiscreteSystem& system, const std::vector<Expr>& formulas, Precision precision);

  std::vector<Level> levels;
  std::size_t number_count = first_own_number + 1;
  /// From the numbers to the formulas' values.
  expression::Function values;
};

}  // namespace stencilsim::phase_field
