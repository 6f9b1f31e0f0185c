#include "solver/cahn_hilliard/physics/material.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/expression/derivative.hpp"
#include "kernels/expression/optimiser.hpp"
#include "solver/cahn_hilliard/physics/holes.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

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

}  // namespace

Material::Material(const Scales& scales)
    : scales_(scales), mobility_(without_holes(scales.physics().mobility, scales)) {
  expression::Graph graph;
  const Expr c = graph.variable(0);
  for (Expr f = scales.physics().energy.f.of({c}); derivatives_.size() < 3; f = derivative(f, c))
    derivatives_.push_back(without_holes(Formula(f), scales));
}

expression::Expr Material::within_range(Expr c) const {
  const auto [low, high] = scales_.physics().energy.range;
  if (!std::isfinite(high - low)) return c;
  return apply(expression::Op::within, c, c.graph().argument("range.low", low),
               c.graph().argument("range.high", high));
}

expression::Expr Material::of_order(int order, Expr c) const {
  return derivatives_[order].of({c}) / c.graph().argument("unit.energy", scales_.energy_unit());
}

expression::Expr Material::mobility(Expr c) const {
  return apply(expression::Op::positive_part,
               mobility_.of({c}) / c.graph().argument("unit.mobility", scales_.mobility_unit()));
}

bool Material::suits_float32() const {
  constexpr double tolerance = 2e-6;
  expression::Graph graph;
  const Function function =
      optimised(graph.function({slope(graph.variable(0)), mobility(graph.variable(0))}));
  std::array<double, 2> largest{};
  std::array<double, 2> worst{};
  const Range likely = scales_.ahead_of(scales_.initial().range);
  std::vector<double> points = sample_points(likely);
  for (const Formula* formula : {&scales_.physics().energy.f, &scales_.physics().mobility})
    std::ranges::copy(awkward_points(*formula, likely), std::back_inserter(points));
  for (const double point : points) {
    const auto c = static_cast<float>(point);
    std::array<float, 2> narrow{};
    std::array<double, 2> wide{};
    function.at(&c, narrow.data());
    function.at(std::array<double, 1>{c}.data(), wide.data());
    for (int i = 0; i < 2; ++i) {
      if (!std::isfinite(wide[i]) || !scales_.physics().energy.admits({c, c})) continue;
      largest[i] = std::max(largest[i], std::abs(wide[i]));
      worst[i] = std::isfinite(narrow[i]) ? std::max(worst[i], std::abs(narrow[i] - wide[i])) : HUGE_VAL;
    }
  }
  return worst[0] <= tolerance * largest[0] && worst[1] <= tolerance * largest[1];
}

}  // namespace stencilsim::cahn_hilliard
