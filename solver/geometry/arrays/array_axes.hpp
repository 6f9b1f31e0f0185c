// Which of a stored array's axes is x, and which way they run.
#pragma once

#include <string_view>

#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {

/// The first of the two neighbouring axes that are rows and columns: 1 in (1, ny, nx), and 0 in (nx, ny, 1).
/// Throws if there are no such two.
std::size_t first_plane_axis(std::span<const std::uint64_t> shape);

/// Whether the shape is (nx, ny, 1): one layer of a volume that is indexed [x, y, z].
inline bool is_layer_of_volume(std::span<const std::uint64_t> shape) {
  return first_plane_axis(shape) + 2 < shape.size();
}

/// What a file says of an axis, if anything.
struct StoredAxis {
  std::string name = {};
  std::vector<double> coordinates = {};
};

/// Transposes and flips a stored array, so that x runs along its rows and both coordinates ascend.
/// `is_x_first` holds unless the axes' names say otherwise. Throws for an axis that is not spatial, and for
/// uneven coordinates.
Pixels oriented(Pixels stored, bool is_x_first, const StoredAxis& first = {}, const StoredAxis& second = {});

}  // namespace stencilsim
