#include "solver/fdtd/materials/grading.hpp"

#include <memory>

#include "solver/case/formula/fractal.hpp"
#include "solver/case/formula/point_program.hpp"

namespace stencilsim::fdtd {
namespace {

/// For a formula so long that it pays to plan its evaluation only once, and to use that for a few points too.
auto compiled_rows(const Formula& formula) {
  return [program = std::make_shared<const PointProgram>(formula.function())](double y,
                                                                              std::span<double> values) {
    alignas(64) double rows[3][stretch_length];
    for (std::size_t first = 0; first < values.size(); first += stretch_length) {
      const auto count = static_cast<int>(std::min<std::size_t>(stretch_length, values.size() - first));
      std::copy_n(&values[first], count, rows[0]);
      std::fill_n(rows[1], count, y);
      program->run(rows[0], count);
      std::copy_n(rows[2], count, &values[first]);
    }
  };
}

}  // namespace

double& Gradation::in(Substance& substance) const {
  switch (of) {
    case Of::epsilon:
      return substance.epsilon;
    case Of::deviator_xx:
      return substance.deviator.xx;
    case Of::deviator_xy:
      return substance.deviator.xy;
    case Of::conductivity:
      return substance.conductivity;
    default:
      return substance.poles[pole].strength;
  }
}

bool Gradation::allows(double value) const {
  return std::isfinite(value) && (of == Of::epsilon ? value > 0 : !is_response() || value >= 0);
}

Gradation gradation_by(const Formula& formula, Gradation::Of of, const Location& location) {
  Gradation made{of, location, [formula](Point at) { return formula(at[0], at[1]); }};
  made.is_rough = has_fractal(formula.function());
  if (made.is_rough) {
    made.along_row = compiled_rows(formula);
    return made;
  }
  made.along_row = [formula](double y, std::span<double> values) {
    // A short row does not repay the set-up of its loops.
    constexpr std::size_t shortest_row = 64;
    if (values.size() >= shortest_row) return formula.evaluate_row(y, values);
    for (double& value : values) value = formula(value, y);
  };
  return made;
}

}  // namespace stencilsim::fdtd
