#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

using Corners = std::vector<Point>;

/// Which points are inside an outline that crosses itself: those that it winds around an odd number of times,
/// or any number of times but 0.
enum class FillRule : std::uint8_t { even_odd, nonzero };

std::unique_ptr<Shape> make_polygon(const Corners& corners, FillRule rule);

}  // namespace stencilsim
