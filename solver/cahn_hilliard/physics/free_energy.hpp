// The `free_energy` key: the bulk free energy f(c).
#pragma once

#include <optional>

#include "solver/case/formula/formula.hpp"
#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"
#include "solver/phase_field/domain/initial.hpp"

namespace stencilsim::cahn_hilliard {

using namespace phase_field;

/// A function's value and its first two derivatives, at one point.
struct Jet {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

/// Every kind of free energy is held as a formula.
struct FreeEnergy {
  struct DoubleWell {
    double scale;
    Range wells;
  };

  Formula f;
  /// From c to f, f′ and f″.
  expression::Function derivatives;
  /// Where f is defined. The double well's range is infinite.
  Range range;
  /// Where c may be: the range, less a hair at an end where f or a derivative is not finite.
  Range limits;
  std::optional<DoubleWell> double_well;
  Value keys;

  Jet operator()(double c) const;
  [[nodiscard]] bool admits(Range values) const {
    return values.low >= limits.low && values.high <= limits.high && std::isfinite(values.width());
  }
};

schema::Key free_energy_key();

FreeEnergy read_free_energy(const Value& keys);

/// Rising points that are fine enough to show a function's course, also close to the ends.
std::vector<double> sample_points(Range range);

}  // namespace stencilsim::cahn_hilliard
