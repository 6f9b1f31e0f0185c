#include "solver/cahn_hilliard/physics/curves.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

using Terms = std::vector<double>;

Terms scaled(Terms terms, double factor) {
  for (double& term : terms) term *= factor;
  return terms;
}

Terms derivative(const Terms& terms) {
  Terms slope;
  for (std::size_t n = 1; n < terms.size(); ++n) slope.push_back(static_cast<double>(n) * terms[n]);
  return slope;
}

/// At a singular end of its range, f takes its value from the limit, and has no slope.
Jet energy_at(const FreeEnergy& energy, double c, bool differentiated, double unit) {
  const double allowed = std::clamp(c, energy.limits.low, energy.limits.high);
  const Jet f = energy(allowed);
  const Jet wanted = differentiated ? Jet{f.slope, f.curvature} : f;
  return {wanted.value / unit, allowed == c ? wanted.slope / unit : NAN};
}

/// Like a negative value, the root of one counts as 0.
Jet mobility_at(const Formula& mobility, double c, double unit) {
  const Jet m = differentiate(mobility, c);
  return std::isfinite(m.value) ? Jet{m.value / unit, m.slope / unit} : Jet{0, NAN};
}

}  // namespace

CurvePlans plan_curves(const Scales& scales, Diagnostics& diagnostics) {
  const Physics& physics = scales.physics();
  const FreeEnergy& energy = physics.energy;
  const double middle = scales.wells().middle();
  const double radius = (scales.phases() ? scales.wells() : scales.span()).width() / 2;
  const double unit = scales.energy_unit();
  const auto terms_of = [&](const Formula& formula) {
    return expand(formula, middle, radius, rules::polynomial_terms);
  };
  const auto polynomial = [&](const Terms& terms, double factor) {
    return CurvePlan{energy.range, scaled(terms, factor), middle, radius, {}};
  };
  const auto spline = [&](const std::function<Jet(double)>& function) {
    return CurvePlan{.range = scales.span(), .spline = fit_spline(function, scales.span())};
  };
  const std::optional<Terms> f = terms_of(energy.f);
  const std::optional<Terms> m = terms_of(physics.mobility);

  CurvePlans plans;
  plans.energy =
      f ? polynomial(*f, 1 / unit) : spline([&](double c) { return energy_at(energy, c, false, unit); });
  if (f && m) {
    plans.slope = polynomial(derivative(*f), 1 / (radius * unit));
    plans.mobility = polynomial(*m, 1 / scales.mobility_unit());
    return plans;
  }
  plans.slope = spline([&](double c) { return energy_at(energy, c, true, unit); });
  plans.mobility = spline([&](double c) { return mobility_at(physics.mobility, c, scales.mobility_unit()); });
  constexpr std::string_view too_rough = "varies too quickly to be tabulated closely over the range of c";
  if (!plans.slope.spline.is_faithful) energy.keys.warn(diagnostics, too_rough);
  if (!plans.mobility.spline.is_faithful) physics.keys["mobility"].warn(diagnostics, too_rough);
  return plans;
}

}  // namespace stencilsim::cahn_hilliard
