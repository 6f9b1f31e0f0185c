#include "solver/pictures/colours.hpp"

namespace stencilsim::pictures {

Colour mixed(Colour from, Colour to, double share) {
  const auto weight = static_cast<Colour>(share * 256);
  const auto channels = [&](Colour mask) {
    return (((from & mask) * (256 - weight) + (to & mask) * weight) >> 8U) & mask;
  };
  return channels(0xff00ff) | channels(0x00ff00);
}

/// After Okabe and Ito, who chose them for colour-blind readers, with a violet for their yellow.
Colour distinct_colour(std::size_t index) {
  constexpr std::array<Colour, distinct_colours> colours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                         0xe69f00, 0x56b4e9, 0x6a3d9a, 0x000000};
  return colours.at(index % colours.size());
}

ColourMap::ColourMap(std::span<const Colour> stops) {
  for (std::size_t level = 0; level < levels; ++level) {
    const double place = static_cast<double>(level * (stops.size() - 1)) / (levels - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    table_.at(level) = mixed(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
  }
}

/// The stops are those of RdBu, from Cynthia Brewer's ColorBrewer, with white in the middle.
const ColourMap& ColourMap::diverging() {
  static const ColourMap map(std::array<Colour, 9>{0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, white, 0xfddbc7,
                                                   0xf4a582, 0xd6604d, 0xb2182b});
  return map;
}

/// The stops are from viridis, by Stéfan van der Walt and Nathaniel Smith.
const ColourMap& ColourMap::sequential() {
  static const ColourMap map(std::array<Colour, 9>{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80,
                                                   0x5ec962, 0xaddc30, 0xfde725});
  return map;
}

}  // namespace stencilsim::pictures
