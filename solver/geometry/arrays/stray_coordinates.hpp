// Coordinates among the numbers of a text file that has no heading or corner to mark them.
#pragma once

#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {

/// Whether the first two columns go through a grid, as those of a list of points x, y, c do.
bool lists_points(const Pixels& matrix);

/// Whether the first row, or with `is_column` the first column, is evenly spaced and unlike those next to it.
bool begins_with_coordinates(const Pixels& matrix, bool is_column);

}  // namespace stencilsim
