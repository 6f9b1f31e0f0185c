#include "solver/output/prefixes.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace stencilsim {

PrefixedUnit prefixed(std::string_view unit, double magnitude) {
  constexpr std::array prefixes{"y", "z", "a", "f", "p", "n", "µ", "m", "", "k", "M", "G", "T", "P", "E"};
  constexpr int plain = 8;
  if (unit == "1") return {};
  // The margin keeps a number that rounds to 1000 from missing its prefix.
  const double thousands = std::floor(std::log10(std::abs(magnitude)) / 3 + 1e-5);
  if (unit == "°" || unit == "dB" || !(thousands >= -plain && thousands + plain < prefixes.size()))
    return {std::string(unit)};
  return {fmt::format("{}{}", prefixes.at(static_cast<int>(thousands) + plain), unit),
          std::pow(1e3, thousands)};
}

std::string with_unit(double value, std::string_view unit, int digits) {
  const auto [name, size] = prefixed(unit, value);
  return fmt::format("{:.{}g}{}{}", value / size, digits, name.empty() || name == "°" ? "" : " ", name);
}

std::string describe_bytes(double bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 999.5 && unit + 1 < units.size(); bytes /= 1024) ++unit;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

}  // namespace stencilsim
