#include "solver/pictures/ruler.hpp"

#include <fmt/format.h>

#include <array>

#include "solver/output/prefixes.hpp"

namespace stencilsim::pictures {
namespace {

/// Values that agree to this part of their size count as equal.
constexpr double finest_spread = 1e-9;
/// What lies further below the largest value than this is rounding error.
constexpr double deepest_ratio = 1e-12;
/// A tick that misses an end by this part of a step is still drawn.
constexpr double tick_slack = 1e-6;

std::string power_of_ten(int exponent) {
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char digit : std::to_string(exponent)) text += digit == '-' ? "⁻" : raised.at(digit - '0');
  return text;
}

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(value) + tick_slack)); }

/// Scales a unit by an SI prefix, or by a power of ten if the numbers would still be long.
PrefixedUnit unit_for(const std::string& unit, double magnitude) {
  PrefixedUnit scaled = prefixed(unit, magnitude);
  const int decade = decade_of(magnitude / scaled.size);
  if (decade >= -3 && decade <= 5) return scaled;
  return {power_of_ten(decade) + (scaled.name.empty() ? "" : " ") + scaled.name, std::pow(10.0, decade)};
}

std::string caption_of(const std::string& label, const std::string& unit) {
  return unit.empty() ? label : fmt::format("{} ({})", label, unit);
}

/// The first of 1, 2, 5, 10, ... times a power of ten that is not below `least`.
double round_step(double least) {
  const double power = std::pow(10.0, decade_of(least));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least * (1 - tick_slack)) return multiple * power;
  }
  return 10 * power;
}

Graduation even_ticks(const Ruler& ruler, double low, double high, int most) {
  const auto [unit, size] = unit_for(ruler.unit, std::max(-low, high));
  const double step = round_step((high - low) / most);
  const int decimals = std::max(0, -decade_of(step / size));
  Graduation graduation{caption_of(ruler.label, unit), {}};
  for (auto n = std::llround(std::ceil(low / step - tick_slack));
       static_cast<double>(n) <= high / step + tick_slack; ++n) {
    const double value = static_cast<double>(n) * step;
    graduation.ticks.push_back(
        {value, fmt::format("{}{:.{}f}", n < 0 ? "−" : "", std::abs(value) / size, decimals)});
  }
  return graduation;
}

Graduation decade_ticks(const Ruler& ruler, double low, double high, int most) {
  const double decades = std::log10(high / low);
  const bool has_plain_numbers = decades < std::min(2.5, most / 2.5);
  const auto [unit, size] = has_plain_numbers ? unit_for(ruler.unit, high / 10) : prefixed(ruler.unit, 1);
  const auto stride = static_cast<int>(std::ceil(decades / most));
  Graduation graduation{caption_of(ruler.label, unit), {}};
  for (int decade = decade_of(low); decade <= decade_of(high); ++decade) {
    for (int multiple = 1; multiple < (stride == 1 ? 10 : 2); ++multiple) {
      Tick tick{multiple * std::pow(10.0, decade)};
      if (tick.value < low * (1 - tick_slack) || tick.value > high * (1 + tick_slack)) continue;
      if (has_plain_numbers && 10 % multiple == 0) tick.label = fmt::format("{:.7g}", tick.value / size);
      if (!has_plain_numbers && multiple == 1 && decade % stride == 0) tick.label = power_of_ten(decade);
      graduation.ticks.push_back(tick);
    }
  }
  return graduation;
}

Graduation named_ticks(const Ruler& ruler, int most) {
  Graduation graduation{ruler.label, {}};
  const std::size_t stride = (ruler.names.size() + most - 1) / most;
  for (std::size_t i = 0; i < ruler.names.size(); ++i)
    graduation.ticks.push_back({static_cast<double>(i), i % stride == 0 ? ruler.names[i] : ""});
  return graduation;
}

}  // namespace

void Ruler::cover(const Spread& values, double margin) {
  first = values.is_empty() ? 0 : values.low;
  last = values.is_empty() ? 1 : values.high;
  logarithmic = logarithmic && values.spans_ratio(1 + finest_spread) && last > 1e-280;
  if (logarithmic) first = std::max(values.lowest_positive, deepest_ratio * last);
  if (!names.empty()) {
    first = -0.5;
    last = static_cast<double>(names.size()) - 0.5;
  } else if (const double size = std::max(-first, last); size < 1e-290) {
    first = -1;
    last = 1;
  } else if (last - first <= finest_spread * size) {
    first -= 0.1 * size;
    last += 0.1 * size;
  } else {
    const double new_last = value_at(1 + margin);
    first = value_at(-margin);
    last = new_last;
  }
}

double Ruler::value_at(double fraction) const {
  return logarithmic ? first * std::pow(last / first, fraction) : std::lerp(first, last, fraction);
}

Graduation Ruler::graduate(int most) const {
  const auto [low, high] = std::minmax(first, last);
  if (!names.empty()) return named_ticks(*this, most);
  return logarithmic && high > 6 * low ? decade_ticks(*this, low, high, most)
                                       : even_ticks(*this, low, high, most);
}

}  // namespace stencilsim::pictures
