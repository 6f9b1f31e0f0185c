#pragma once

#include "solver/geometry/mesh.hpp"
#include "solver/phase_field/system/symbols.hpp"

namespace stencilsim::equations {

/// The parts of a system's formulas that depend on t, and on no field. A step sees them only at its stages,
/// so it could pass over a pulse or whole periods. It cannot if it ends at each *turn*: where a part jumps,
/// changes its sign or its branch, or has run through a quarter of a period.
class Forcing {
 public:
  /// Parts that also depend on position are watched at one place.
  Forcing(phase_field::Symbols& symbols, const std::vector<expression::Expr>& formulas, const Mesh& mesh);

  /// The time just after the first turn between these two, if there is one.
  [[nodiscard]] std::optional<double> next_turn(double from, double to) const;
  /// A time that is short among those between the turns of a run. Infinite if there are hardly any.
  [[nodiscard]] double short_interval(double end) const;

 private:
  [[nodiscard]] std::vector<double> marks_at(double time) const;

  /// Functions of t that are constant between turns.
  expression::Function marks_;
};

}  // namespace stencilsim::equations
