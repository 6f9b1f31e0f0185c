#include "solver/cahn_hilliard/physics/phases.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

/// The points on the lower convex hull.
std::vector<int> lower_hull(const std::vector<double>& c, const std::vector<Jet>& f) {
  const auto slope = [&](int from, int to) { return (f[to].value - f[from].value) / (c[to] - c[from]); };
  std::vector<int> hull;
  for (int i = 0; i < std::ssize(c); ++i) {
    while (hull.size() >= 2 && slope(hull[hull.size() - 2], hull.back()) >= slope(hull.back(), i))
      hull.pop_back();
    hull.push_back(i);
  }
  return hull;
}

double chord_slope(const FreeEnergy& energy, Range ends) {
  return (energy(ends.high).value - energy(ends.low).value) / ends.width();
}

/// Where a condition that holds in the lower part of a bracket stops holding, by bisection.
template <class Condition>
double end_of_condition(Range bracket, const Condition& holds) {
  for (int i = 0; i < 64; ++i) (holds(bracket.middle()) ? bracket.low : bracket.high) = bracket.middle();
  return bracket.middle();
}

/// Where f′ has this value, or else the nearer end. f′ rises within the bracket.
double where_slope_is(const FreeEnergy& energy, double slope, Range bracket) {
  return end_of_condition(bracket, [&](double c) { return energy(c).slope < slope; });
}

std::optional<Range> tangent_within(Range window, const FreeEnergy& energy, double mean) {
  const std::vector<double> c = sample_points(window);
  std::vector<Jet> f(c.size());
  std::ranges::transform(c, f.begin(), std::cref(energy));
  const auto around = [&](int i) {
    return Range{c[std::max(i - 2, 0)], c[std::min<std::size_t>(i + 2, c.size() - 1)]};
  };
  const auto distance = [&](Range pair) { return std::abs(mean - std::clamp(mean, pair.low, pair.high)); };
  const auto falls = [](const Jet& a, const Jet& b) { return b.slope < a.slope; };

  std::optional<Range> nearest;
  const std::vector<int> hull = lower_hull(c, f);
  for (std::size_t i = 1; i < hull.size(); ++i) {
    const int first = hull[i - 1];
    const int last = hull[i];
    // Where points are crowded, rounding alone opens gaps in the hull.
    if (last - first < 5 || c[last] - c[first] < 1e-3 * window.width() ||
        std::adjacent_find(f.begin() + first, f.begin() + last, falls) == f.begin() + last) {
      continue;
    }
    Range pair{c[first], c[last]};
    for (int round = 0; round < 4; ++round) {
      const double slope = chord_slope(energy, pair);
      pair = {where_slope_is(energy, slope, around(first)), where_slope_is(energy, slope, around(last))};
    }
    if (!nearest || distance(pair) < distance(*nearest)) nearest = pair;
  }
  return nearest;
}

/// In a range far wider than the wells, they show only on a closer look.
std::optional<Range> common_tangent(const FreeEnergy& energy, double mean) {
  const Range limits = energy.limits;
  for (int zoom = 0; zoom < 5; ++zoom) {
    const double reach = std::ldexp(limits.width(), -5 * zoom);
    const Range window{std::max(limits.low, mean - reach), std::min(limits.high, mean + reach)};
    if (const std::optional<Range> pair = tangent_within(window, energy, mean)) return pair;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Phases> find_phases(const FreeEnergy& energy, double kappa, double mean) {
  const std::optional<Range> pair =
      energy.double_well ? energy.double_well->wells : common_tangent(energy, mean);
  if (!pair) return std::nullopt;
  // Across the interface, κ·c′²/2 equals the height of f above the tangent.
  constexpr int parts = 1000;
  const double step = pair->width() / parts;
  const double base = energy.f(pair->low);
  const double slope = chord_slope(energy, *pair);
  Phases phases{*pair, slope, 0, 0};
  for (int i = 0; i < parts; ++i) {
    const double offset = (i + 0.5) * step;
    const double gradient =
        std::sqrt(2 * std::max(0.0, energy.f(pair->low + offset) - base - slope * offset) / kappa);
    phases.tension += kappa * gradient * step;
    if (i >= parts / 10 && i < parts - parts / 10) phases.interface_width += step / gradient;
  }
  return phases;
}

std::vector<Range> find_spinodal(const FreeEnergy& energy, const Phases& phases) {
  const auto is_unstable = [&](double c) { return energy(c).curvature < 0; };
  const auto where_it_changes = [&](Range bracket) {
    return end_of_condition(bracket, [&](double c) { return is_unstable(c) == is_unstable(bracket.low); });
  };
  std::vector<Range> stretches;
  bool was_unstable = false;
  for (double last = phases.values.low; const double c : sample_points(phases.values)) {
    if (is_unstable(c) && !was_unstable)
      stretches.push_back({where_it_changes({last, c}), phases.values.high});
    if (!is_unstable(c) && was_unstable) stretches.back().high = where_it_changes({last, c});
    was_unstable = is_unstable(c);
    last = c;
  }
  return stretches;
}

}  // namespace stencilsim::cahn_hilliard
