#include "solver/cahn_hilliard/physics/free_energy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

/// Of the range's width.
constexpr double hair = 0x1p-44;

Formula formula_of_c(const std::string& text) {
  return parse_formula(text, {}, std::array{Variable{"c", {}}}).formula;
}

bool is_finite(const Jet& f) {
  return std::isfinite(f.value) && std::isfinite(f.slope) && std::isfinite(f.curvature);
}

FreeEnergy on_range(const Formula& f, Range range, const Value& keys) {
  const auto limit = [&](double end, double other) {
    if (is_finite(differentiate(f, end))) return end;
    const double inside = std::lerp(end, other, hair);
    return inside == end ? std::nextafter(end, other) : inside;
  };
  FreeEnergy energy{
      f, range, {limit(range.low, range.high), limit(range.high, range.low)}, std::nullopt, keys};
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
  return {formula_of_c(fmt::format("{} * ((c - {}) * (c - {}))^2", scale, a, b)), everything, everything,
          FreeEnergy::DoubleWell{scale, {std::min(a, b), std::max(a, b)}}, keys};
}

FreeEnergy read_flory_huggins(const Value& keys) {
  const auto [first, second] = keys["lengths"].pair();
  const Formula f = formula_of_c(fmt::format("c * log(c) / {} + (1 - c) * log(1 - c) / {} + {} * c * (1 - c)",
                                             first, second, keys["chi"].number()));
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
                   {with_default("scale", number({}, positive), "0.25", "W"),
                    with_default("wells", pair(number()), "[-1, 1]", "the two phases, a and b")},
                   "W(c - a)^2 (b - c)^2"),
           read_double_well},
          {variant("flory-huggins",
                   {required("chi", number(), "the interaction parameter"),
                    with_default("lengths", one_or_pair(number({}, positive)), "[1, 1]",
                                 "of the chains, N1 and N2")},
                   "c ln(c)/N1 + (1 - c) ln(1 - c)/N2 + chi c(1 - c)"),
           read_flory_huggins},
          {variant("formula",
                   {required("f", formula({{"c", {}}}), "a formula of c"),
                    required("range", pair(number()), "[LOW, HIGH], within which c must stay")},
                   "your own"),
           read_formula}};
}

}  // namespace

schema::Key free_energy_key() {
  return schema::with_default("free_energy",
                              tagged("type", schema::variants_of(free_energy_kinds()), "double-well"), "{}",
                              "the bulk free energy f(c)");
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
