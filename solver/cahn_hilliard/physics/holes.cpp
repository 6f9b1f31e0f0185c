#include "solver/cahn_hilliard/physics/holes.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/expression/optimiser.hpp"

namespace stencilsim::cahn_hilliard {

std::vector<double> awkward_points(const Formula& formula, Range range) {
  std::vector<double> points;
  // From 200 to 2000 decimal fractions, each rounded as it would be if it were typed.
  const double per_unit = std::pow(10, std::ceil(std::log10(200 / range.width())));
  for (int i = 0; i <= std::min(2000.0, range.width() * per_unit); ++i)
    points.push_back((std::ceil(range.low * per_unit) + i) / per_unit);
  for (int power = 1; power < 300; power += 1 + power / 40)
    points.insert(points.end(), {std::pow(10, -power), -std::pow(10, -power)});
  for (const expression::Node& node : formula.function().nodes) {
    if (node.is_uniform) points.insert(points.end(), {node.value, -node.value});
  }
  std::erase_if(points, [&](double c) { return !(c >= range.low && c <= range.high); });
  return points;
}

Formula bridged(const Formula& formula, Range range, double half_width) {
  using namespace expression;
  const Function as_in_kernels = optimised(formula.function());
  const auto is_finite_at = [&](double c) {
    double value = 0;
    as_in_kernels.at(&c, &value);
    return std::isfinite(value);
  };
  Graph graph;
  const Expr c = graph.variable(0);
  Expr result = formula.of({c});
  std::vector<double> holes;
  for (const double point : awkward_points(formula, range)) {
    const double hole = std::abs(point) < half_width ? 0 : point;
    const double below = hole - half_width;
    const double above = hole + half_width;
    if (is_finite_at(point) || below < range.low || above > range.high || !is_finite_at(below) ||
        !is_finite_at(above) || std::ranges::count(holes, hole) > 0)
      continue;
    holes.push_back(hole);
    const Expr offset = c - graph.argument("hole", hole);
    const Expr line =
        graph.argument("hole.value", (formula(below) + formula(above)) / 2) +
        graph.argument("hole.slope", (formula(above) - formula(below)) / (above - below)) * offset;
    const Expr is_near = apply(Op::less, apply(Op::abs, offset), graph.argument("hole.reach", half_width));
    result = apply(Op::choose, is_near, line, result);
  }
  return Formula(result);
}

}  // namespace stencilsim::cahn_hilliard
