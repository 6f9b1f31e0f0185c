#include "solver/case/formula/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

namespace stencilsim {

std::string Dimension::describe() const {
  if (*this == dimension::none) return "a plain number";
  if (*this == dimension::length) return "a length";
  if (*this == dimension::time) return "a time";
  if (*this == dimension::frequency) return "a frequency";
  if (*this == dimension::conductivity) return "a conductivity";
  std::string text = "a quantity in";
  for (const auto& [symbol, power] : {std::pair{"m", length}, {"s", time}, {"S", conductance}}) {
    if (power != 0) text += fmt::format(" {}^{}", symbol, power);
  }
  return text;
}

double Unit::to_si(double value) const {
  const double scale = std::pow(10.0, std::abs(power_of_ten));
  return (power_of_ten < 0 ? value / scale : value * scale) * factor;
}

std::optional<Unit> find_unit(std::string_view word) {
  // A photon's energy stands for its frequency: e/h.
  constexpr double hertz_per_electronvolt = 1.602176634e-19 / 6.62607015e-34;
  constexpr std::array<std::pair<std::string_view, Unit>, 5> bases{
      {{"m", {dimension::length}},
       {"s", {dimension::time}},
       {"Hz", {dimension::frequency}},
       {"eV", {dimension::frequency, hertz_per_electronvolt}},
       {"S/m", {dimension::conductivity}}}};
  // The micro sign and the Greek mu are two characters.
  constexpr std::array<std::pair<std::string_view, int>, 15> prefixes{{{"", 0},
                                                                       {"a", -18},
                                                                       {"f", -15},
                                                                       {"p", -12},
                                                                       {"n", -9},
                                                                       {"u", -6},
                                                                       {"\u00B5", -6},
                                                                       {"\u03BC", -6},
                                                                       {"m", -3},
                                                                       {"c", -2},
                                                                       {"k", 3},
                                                                       {"M", 6},
                                                                       {"G", 9},
                                                                       {"T", 12},
                                                                       {"P", 15}}};
  for (const auto& [symbol, base] : bases) {
    for (const auto& [prefix, power] : prefixes) {
      if (word.starts_with(prefix) && word.substr(prefix.size()) == symbol) {
        return Unit{base.dimension, base.factor, power};
      }
    }
  }
  return std::nullopt;
}

}  // namespace stencilsim
