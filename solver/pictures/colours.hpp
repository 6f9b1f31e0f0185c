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
/// The colour of points where a field has no value.
inline constexpr Colour blank = 0xb4b4b4;

/// The colours of what lies outside a domain, and of a perfect conductor.
inline constexpr Colour outside_colour = 0x858585;
inline constexpr Colour conductor_colour = 0x000000;

/// The colour that lies `share` of the way from one colour to the other.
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

  /// Maps a fraction from 0 to 1. Values beyond that range get the colour of its end.
  Colour operator()(double fraction) const {
    return table_[fraction > 0 ? static_cast<int>(std::min(fraction * levels, levels - 1.0)) : 0];
  }

 private:
  /// Odd, so that one level lies exactly in the middle.
  static constexpr int levels = 255;

  explicit ColourMap(std::span<const Colour> stops);

  std::array<Colour, levels> table_{};
};

}  // namespace stencilsim::pictures
