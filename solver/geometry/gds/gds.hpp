#pragma once

#include <cstdint>
#include <memory>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// Which of a layout's lengths is 1 in the case.
enum class LayoutUnit : std::uint8_t { user_unit, metre };

/// Reads an item of a shape_list whose shape is `gds`. It warns of cells that are placed but absent.
std::unique_ptr<Shape> read_gds(const Value& shape, LayoutUnit unit, Diagnostics& diagnostics);

}  // namespace stencilsim
