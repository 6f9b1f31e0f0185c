#include "solver/cahn_hilliard/physics/material_programs.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/expression/derivative.hpp"
#include "kernels/expression/optimiser.hpp"
#include "solver/cahn_hilliard/physics/holes.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

using expression::Expr;
using expression::Function;

/// All that c may reach or, for the double well, is at all likely to.
Range range_of_c(const Scales& scales) {
  const FreeEnergy& energy = scales.physics().energy;
  if (!energy.double_well) return energy.limits;
  const Range likely = scales.ahead_of(scales.initial().range);
  return {likely.low - likely.width(), likely.high + likely.width()};
}

Formula without_holes(const Formula& formula, const Scales& scales) {
  // A narrower bridge would leave the cancellation beside a hole such as that of (1 − cos c)/c².
  constexpr double half_width = 1e-5;
  if (formula.is_constant()) return formula;
  return bridged(formula, range_of_c(scales), half_width * scales.wells().width());
}

/// The derivative of f of this order at the first input, and the mobility at each of the others.
Function material_function(const Scales& scales, int order, int faces) {
  const Physics& physics = scales.physics();
  expression::Graph graph;
  Expr c = graph.variable(0);
  Expr f = physics.energy.f.of({c});
  for (int i = 0; i < order; ++i) f = derivative(f, c);
  // The NaN makes a step fail as soon as one of its stages leaves the range.
  if (const auto [low, high] = physics.energy.range; std::isfinite(high - low) && order < 2)
    c = apply(expression::Op::within, c, graph.argument("range.low", low),
              graph.argument("range.high", high));
  std::vector outputs{without_holes(Formula(f), scales).of({c}) /
                      graph.argument("unit.energy", scales.energy_unit())};
  const Formula mobility = faces > 0 ? without_holes(physics.mobility, scales) : physics.mobility;
  for (int face = 1; face <= faces; ++face)
    outputs.push_back(mobility.of({graph.variable(face)}) /
                      graph.argument("unit.mobility", scales.mobility_unit()));
  return optimised(graph.function(outputs));
}

/// Whether float32 gets f′ and M right to about the rounding of c, over the values that are likely to come.
/// That may fail where a formula has the magnitudes of SI units, or takes the difference of large terms.
bool suits_float32(const Scales& scales) {
  constexpr double tolerance = 2e-6;
  const Function function = material_function(scales, 1, 1);
  std::array<double, 2> largest{};
  std::array<double, 2> worst{};
  const Range likely = scales.ahead_of(scales.initial().range);
  std::vector<double> points = sample_points(likely);
  for (const Formula* formula : {&scales.physics().energy.f, &scales.physics().mobility})
    std::ranges::copy(awkward_points(*formula, likely), std::back_inserter(points));
  for (const double point : points) {
    const auto c = static_cast<float>(point);
    std::array<float, 2> narrow{};
    std::array<double, 2> wide{};
    function.at(std::array{c, c}.data(), narrow.data());
    function.at(std::array<double, 2>{c, c}.data(), wide.data());
    for (int i = 0; i < 2; ++i) {
      if (!std::isfinite(wide[i]) || !scales.physics().energy.admits({c, c})) continue;
      largest[i] = std::max(largest[i], std::abs(wide[i]));
      worst[i] = std::isfinite(narrow[i]) ? std::max(worst[i], std::abs(narrow[i] - wide[i])) : HUGE_VAL;
    }
  }
  return worst[0] <= tolerance * largest[0] && worst[1] <= tolerance * largest[1];
}

}  // namespace

MaterialPrograms::MaterialPrograms(const Scales& scales, bool is_float64, InstructionSet vectors)
    : MaterialPrograms(scales, vectors, is_float64 || !suits_float32(scales)) {}

MaterialPrograms::MaterialPrograms(const Scales& scales, InstructionSet vectors, bool is_wide)
    : energy(material_function(scales, 0, 0), 1, true, vectors),
      slope(material_function(scales, 1, 0), 1, is_wide, vectors),
      slope_and_mobilities(material_function(scales, 1, 2), 3, is_wide, vectors),
      curvature_and_mobilities(material_function(scales, 2, 4), 5, true, vectors) {}

}  // namespace stencilsim::cahn_hilliard
