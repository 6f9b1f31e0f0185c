#include "solver/cahn_hilliard/physics/free_energy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/expression/derivative.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// How far c stays from a singular end, in widths of its range.
constexpr double hair = 0x1p-44;

/// The numbers are params, so that a sweep over them needs no new kernel.
Formula formula_of_c(std::string_view text, const decltype(Scope::params)& numbers) {
  return parse_formula(text, {.params = numbers}, std::array{Variable{"c", {}}}).formula;
}

expression::Function with_derivatives(const Formula& f) {
  expression::Graph graph;
  const expression::Expr c = graph.variable(0);
  const expression::Expr slope = derivative(f.of({c}), c);
  return graph.function({f.of({c}), slope, derivative(slope, c)});
}

bool is_finite(const Jet& f) {
  return std::isfinite(f.value) && std::isfinite(f.slope) && std::isfinite(f.curvature);
}

FreeEnergy on_range(const Formula& f, Range range, const Value& keys) {
  FreeEnergy energy{f, with_derivatives(f), range, range, std::nullopt, keys};
  const auto limit = [&](double end, double other) {
    if (is_finite(energy(end))) return end;
    const double inside = std::lerp(end, other, hair);
    return inside == end ? std::nextafter(end, other) : inside;
  };
  energy.limits = {limit(range.low, range.high), limit(range.high, range.low)};
  for (const double c : sample_points(energy.limits)) {
    if (is_finite(energy(c))) continue;
    keys.fail(fmt::format("has no finite value and derivatives at c = {:.6g}, which is within its range", c));
  }
  return energy;
}

FreeEnergy read_double_well(const Value& keys) {
  const auto [a, b] = keys["wells"].pair();
  if (a == b) keys["wells"].fail("must be two different values");
  const double scale = keys["scale"].number();
  const Range everything{-HUGE_VAL, HUGE_VAL};
  const Formula f = formula_of_c("W * ((c - a) * (c - b))^2", {{"W", {scale}}, {"a", {a}}, {"b", {b}}});
  return {f,
          with_derivatives(f),
          everything,
          everything,
          FreeEnergy::DoubleWell{scale, {std::min(a, b), std::max(a, b)}},
          keys};
}

FreeEnergy read_flory_huggins(const Value& keys) {
  const auto [first, second] = keys["lengths"].pair();
  const Formula f = formula_of_c("c * log(c) / N1 + (1 - c) * log(1 - c) / N2 + chi * c * (1 - c)",
                                 {{"N1", {first}}, {"N2", {second}}, {"chi", {keys["chi"].number()}}});
  return on_range(f, {0, 1}, keys);
}

FreeEnergy read_formula(const Value& keys) {
  const auto [low, high] = keys["range"].pair();
  if (!(low < high) || !std::isfinite(high - low))
    keys["range"].fail("must be [LOW, HIGH], with the lower one first");
  return on_range(keys["f"].formula(), {low, high}, keys);
}

struct FreeEnergyKind {
  schema::Key keys;
  FreeEnergy (*read)(const Value& keys);
};

std::vector<FreeEnergyKind> free_energy_kinds() {
  using namespace schema;
  return {{variant("double-well",
                   {with_default("scale", number({}, positive), "0.25", "The factor W."),
                    with_default("wells", pair(number()), "[-1, 1]", "The two phases, a and b.")},
                   "The double well W(c - a)^2 (b - c)^2."),
           read_double_well},
          {variant("flory-huggins",
                   {required("chi", number(), "The interaction parameter."),
                    with_default("lengths", one_or_pair(number({}, positive)), "[1, 1]",
                                 "The lengths of the chains, N1 and N2.")},
                   "A polymer blend: c ln(c)/N1 + (1 - c) ln(1 - c)/N2 + chi c(1 - c)."),
           read_flory_huggins},
          {variant("formula",
                   {required("f", formula({{"c", {}}}), "The free energy density, as a formula of c."),
                    required("range", pair(number()), "The range [LOW, HIGH] within which c must stay.")},
                   "A free energy of your own."),
           read_formula}};
}

}  // namespace

Jet FreeEnergy::operator()(double c) const {
  std::array<double, 3> values{};
  derivatives.at(&c, values.data());
  return {values[0], values[1], values[2]};
}

schema::Key free_energy_key() {
  return schema::with_default("free_energy",
                              tagged("type", schema::variants_of(free_energy_kinds()), "double-well"), "{}",
                              "The bulk free energy f(c).");
}

FreeEnergy read_free_energy(const Value& keys) {
  return schema::row_for(free_energy_kinds(), keys["type"].text()).read(keys);
}

std::vector<double> sample_points(Range range) {
  constexpr int even_parts = 2048;
  constexpr int crowded_points = 64;
  std::vector<double> points;
  for (int i = 0; i <= even_parts; ++i)
    points.push_back(std::lerp(range.low, range.high, 1.0 * i / even_parts));
  for (int i = 1; i <= crowded_points; ++i) {
    const double distance = range.width() / even_parts * std::exp2(-0.5 * i);
    points.insert(points.end(), {range.low + distance, range.high - distance});
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

}  // namespace stencilsim::cahn_hilliard
