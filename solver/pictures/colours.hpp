#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace stencilsim::pictures {

/// 0xRRGGBB.
using Colour = std::uint32_t;

inline constexpr Colour white = 0xffffff;
inline constexpr Colour ink = 0x222222;
inline constexpr Colour grey = 0x666666;
/// Where a field has no value.
inline constexpr Colour blank = 0xb4b4b4;

/// `share` of the way from one to the other.
Colour mixed(Colour from, Colour to, double share);

/// Colours that tell curves apart. They repeat after this many.
inline constexpr std::size_t distinct_colours = 8;
Colour distinct_colour(std::size_t index);

class ColourMap {
 public:
  /// Blue through white to red.
  static const ColourMap& diverging();
  /// Dark to light.
  static const ColourMap& sequential();

  /// From 0 to 1; what lies beyond gets the end's colour.
  Colour operator()(double fraction) const {
    return table_[fraction > 0 ? static_cast<int>(std::min(fraction * levels, levels - 1.0)) : 0];
  }

 private:
  /// Odd, so that one lies in the middle.
  static constexpr int levels = 255;

  explicit ColourMap(std::span<const Colour> stops);

  std::array<Colour, levels> table_{};
};

}  // namespace stencilsim::pictures
