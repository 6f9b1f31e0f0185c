// Which of a stored array's axes is x, and which way they run.
#pragma once

#include <array>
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

/// An array of x or of y that is stored beside the values: a vector, or a matrix from meshgrid.
struct StoredCoordinate {
  std::string name;
  Pixels points;
  /// The axis of the values that the file ties it to.
  std::optional<int> axis = {};
};

/// 0, 1 or 2 for a name of x, y or z.
std::optional<int> axis_named(std::string_view name);

/// Whether a name says that an axis is x or y, as X_um, ny and latitude do.
bool names_x_or_y(std::string_view name);

/// Whether an array's name and shape fit a StoredCoordinate for these values.
bool could_be_coordinate(const StoredArray& array, const Pixels& values);

/// A coordinate beside a volume, as a vector. One from meshgrid is tied to the axis along which it varies.
StoredCoordinate volume_coordinate(const StoredArray& array, Pixels points);

/// Transposes and flips a stored array, so that x runs along its rows and both coordinates ascend.
/// `is_x_first` holds unless the axes' names, or else the coordinates `beside` the array, say otherwise.
/// Throws for an axis that is not spatial, and for uneven coordinates.
Pixels oriented(Pixels stored, bool is_x_first, std::array<StoredAxis, 2> axes = {},
                std::span<const StoredCoordinate> beside = {});
/// The same for a volume, which is stored [z, y, x] or, if `is_x_first`, [x, y, z]. Names may give any order.
Pixels oriented_volume(const Pixels& stored, bool is_x_first, std::array<StoredAxis, 3> axes,
                       std::span<const StoredCoordinate> beside);

}  // namespace stencilsim
