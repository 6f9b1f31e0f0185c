// From the values of a field to its colours.
#pragma once

#include <span>

#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// Whether the values are a wave's: signed, or their magnitude. A wave's scale leaves out its rare extremes,
/// such as those at a source.
enum class FieldKind : std::uint8_t { plain, wave, magnitude };

/// Chooses a colour scale. It diverges from 0 for a wave, and for any field that has much of both signs.
ColourBar colour_bar_for(std::span<const double> values, const std::string& label, const std::string& unit,
                         FieldKind kind);

std::vector<Colour> shade(std::span<const double> values, const ColourBar& bar);

}  // namespace stencilsim::pictures
