// Which of a stored array's axes is x, and which way they run.
#pragma once

#include <string_view>

#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {

/// The first of the two neighbouring axes that are rows and columns: 1 in (1, ny, nx), and 0 in (nx, ny, 1).
/// Throws if there are no such two.
std::size_t first_plane_axis(std::span<const std::uint64_t> shape);

/// Whether it is (nx, ny, 1), a layer of a volume that is indexed [x, y, z].
inline bool is_layer_of_volume(std::span<const std::uint64_t> shape) {
  return first_plane_axis(shape) + 2 < shape.size();
}

/// What a file says of an axis, if anything.
struct StoredAxis {
  std::string name = {};
  std::vector<double> coordinates = {};
};

/// With x along the rows and both coordinates rising. `is_x_first` holds unless the names say otherwise.
/// Throws for an axis that is not one of space, and for uneven coordinates.
Pixels oriented(Pixels stored, bool is_x_first, const StoredAxis& first = {}, const StoredAxis& second = {});

}  // namespace stencilsim
