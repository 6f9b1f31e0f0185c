#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

using Corners = std::vector<Point>;

/// What is inside where an outline crosses itself: what it winds around an odd number of times, or at all.
enum class FillRule : std::uint8_t { even_odd, nonzero };

std::unique_ptr<Shape> make_polygon(const Corners& corners, FillRule rule);

}  // namespace stencilsim
