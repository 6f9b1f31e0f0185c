#include "solver/pictures/shading.hpp"

namespace stencilsim::pictures {
namespace {

/// The magnitude that few values exceed, among those that are not next to nothing.
double usual_top(std::span<const double> values, double top) {
  constexpr int bins = 1000;
  constexpr double rare = 0.003;
  std::array<double, bins + 1> counts{};
  for (const double value : values) {
    if (std::abs(value) <= top) ++counts[static_cast<int>(std::abs(value) / top * bins)];
  }
  double allowed = 0;
  for (int bin = 1; bin <= bins; ++bin) allowed += rare * counts[bin];
  int bin = bins;
  while (bin > 1 && (allowed -= counts[bin]) > 0) --bin;
  // A scale that is nearly whole may as well be whole.
  return bin > 0.8 * bins ? top : top * (bin + 1) / bins;
}

}  // namespace

ColourBar colour_bar_for(std::span<const double> values, const std::string& label, const std::string& unit,
                         FieldKind kind) {
  Spread spread;
  for (const double value : values) spread.include(value);
  const double top = std::max({-spread.low, spread.high, 0.0});
  const double limit = kind != FieldKind::plain && top > 0 ? usual_top(values, top) : top;

  ColourBar bar{{label, unit}};
  if (kind == FieldKind::wave || std::min(-spread.low, spread.high) > 0.2 * top) {
    bar.map = &ColourMap::diverging();
    bar.ruler.cover({-limit, limit});
  } else {
    bar.ruler.cover(kind == FieldKind::magnitude ? Spread{0, limit > 0 ? limit : 1} : spread);
  }
  bar.is_exceeded = {spread.low < -limit, limit < spread.high};
  return bar;
}

std::vector<Colour> shade(std::span<const double> values, const ColourBar& bar) {
  std::vector<Colour> pixels(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) pixels[i] = bar(values[i]);
  return pixels;
}

}  // namespace stencilsim::pictures
