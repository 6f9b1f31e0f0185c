#include "solver/fdtd/materials/grading.hpp"

#include <memory>

#include "kernels/expression/row_program.hpp"
#include "solver/case/formula/fractal.hpp"

namespace stencilsim::fdtd {
namespace {

/// For a formula so long that it pays to make machine code of it once, and to use that for a few points too.
auto compiled_rows(const Formula& formula) {
  using Program = expression::RowProgram<double>;
  // The rows of x, y and the result.
  const std::array<expression::RowPlace, 3> places{{{0, 0}, {0, stretch_length}, {0, 2 * stretch_length}}};
  const auto program = std::make_shared<const Program>(
      formula.function(), std::span(places).first(2), std::span(places).last(1), cpu::best_instruction_set());
  return [program](double y, std::span<double> values) {
    alignas(64) double rows[3][stretch_length]{};
    expression::RowBanks<double> banks = program->own_banks();
    banks[0] = rows[0];
    std::ranges::fill(rows[1], y);
    for (std::size_t first = 0; first < values.size(); first += stretch_length) {
      const auto count = static_cast<int>(std::min<std::size_t>(stretch_length, values.size() - first));
      std::copy_n(&values[first], count, rows[0]);
      program->run(banks, round_up(count, Program::block));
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
  made.is_rough = std::ranges::any_of(formula.function().nodes, is_fractal);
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
