#pragma once

#include <span>
#include <string>

#include "kernels/core/extent.hpp"
#include "solver/pictures/colours.hpp"

namespace stencilsim::pictures {

/// The bytes of a PNG file. It is several times quicker than Cairo's own encoder, for a somewhat larger file.
std::string encode_png(std::span<const Colour> pixels, Extent size);

}  // namespace stencilsim::pictures
