#pragma once

#include <cstdint>
#include <memory>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// The length in a layout that corresponds to 1 in the case.
enum class LayoutUnit : std::uint8_t { user_unit, metre };

/// Reads an item of a shape_list whose shape is `gds`. Warns of cells that are placed but not in the file.
std::unique_ptr<Shape> read_gds(const Value& shape, LayoutUnit unit, Diagnostics& diagnostics);

}  // namespace stencilsim
