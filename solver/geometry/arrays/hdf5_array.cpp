#include <hdf5_hl.h>

#include <array>

#include "solver/case/text/words.hpp"
#include "solver/geometry/arrays/array_axes.hpp"
#include "solver/geometry/arrays/hdf5_values.hpp"
#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {
namespace {

using hdf5::checked;
using hdf5::Handle;

std::vector<std::uint64_t> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset), H5Sclose);
  std::vector<hsize_t> shape(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return {shape.begin(), shape.end()};
}

/// The datasets in all groups, except the groups that MATLAB keeps for itself.
std::vector<StoredArray> arrays_in(hid_t file) {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* found) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &names));
  std::vector<StoredArray> arrays;
  for (const std::string& name : names) {
    const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT), H5Oclose);
    if (H5Iget_type(object) == H5I_DATASET && !name.starts_with('#'))
      arrays.push_back({name, shape_of(object)});
  }
  return arrays;
}

Handle open_dataset(hid_t file, const std::string& name) {
  if (const hid_t id = H5Dopen2(file, name.c_str(), H5P_DEFAULT); id >= 0) return {id, H5Dclose};
  return {H5Dopen2(file, choose_array(arrays_in(file), name).c_str(), H5P_DEFAULT), H5Dclose};
}

std::filesystem::path path_of(hid_t object) {
  std::string name(checked(H5Iget_name(object, nullptr, 0)), '\0');
  checked(H5Iget_name(object, name.data(), name.size() + 1));
  return name;
}

/// The first dimension scale of an axis, which is how netCDF-4 stores a coordinate.
std::optional<Handle> scale_of(hid_t dataset, std::size_t index) {
  if (H5DSget_num_scales(dataset, index) <= 0) return std::nullopt;
  hid_t first = H5I_INVALID_HID;
  const auto keep = [](hid_t /*dataset*/, unsigned /*index*/, hid_t scale, void* kept) -> herr_t {
    return H5Iinc_ref(*static_cast<hid_t*>(kept) = scale);
  };
  checked(H5DSiterate_scales(dataset, index, nullptr, keep, &first));
  return Handle(first, H5Dclose);
}

/// Prefers a name that tells x from y, from the attributes of the CF conventions or the dataset's own.
std::string coordinate_name(hid_t coordinate) {
  const std::string axis = text_attribute(coordinate, "axis");
  const std::string own = path_of(coordinate).filename();
  for (const std::string& name : {axis, text_attribute(coordinate, "standard_name"), own}) {
    if (names_x_or_y(name)) return name;
  }
  return axis.empty() ? own : axis;
}

/// The names that an attribute lists for `rank` axes, as in "x:y", "YX" or an array of strings. NeXus puts it
/// on the dataset or on its group. The names are empty if there is no such list.
std::vector<std::string> listed_axes(hid_t dataset, hid_t group, std::size_t rank) {
  for (const hid_t object : {dataset, group}) {
    for (const char* attribute : {"axes", "dims", "dimensions", "axisLabels", "_ARRAY_DIMENSIONS"}) {
      const std::string list = text_attribute(object, attribute);
      std::vector<std::string> names;
      for (const std::string_view name : split_words(list, ":,; []()'\"")) names.emplace_back(name);
      if (names.size() == 1 && lower_case(list).find_first_not_of("xyztc") == std::string::npos) {
        names.clear();
        for (const char letter : list) names.emplace_back(1, letter);
      }
      if (names.size() == rank) return names;
    }
  }
  return std::vector<std::string>(rank);
}

/// Reads an axis from its label and its dimension scale, or else from its listed name and the dataset of that
/// name.
StoredAxis axis_of(hid_t dataset, hid_t group, std::span<const std::uint64_t> shape, std::size_t index) {
  std::array<char, 256> label{};
  H5DSget_label(dataset, index, label.data(), label.size());
  StoredAxis axis{label[0] != '\0' ? label.data() : listed_axes(dataset, group, shape.size())[index]};
  std::optional<Handle> scale = scale_of(dataset, index);
  if (!scale) {
    const hid_t named = H5Dopen2(group, axis.name.c_str(), H5P_DEFAULT);
    if (named < 0) return axis;
    scale.emplace(named, H5Dclose);
  }
  if (const std::string name = coordinate_name(*scale);
      axis.name.empty() || (!names_x_or_y(axis.name) && names_x_or_y(name)))
    axis.name = name;
  const std::vector<std::uint64_t> sides = shape_of(*scale);
  // A scale may also give the edges of the cells.
  if (holds_real_numbers(*scale) && sides.size() == 1 &&
      (sides[0] == shape[index] || sides[0] == shape[index] + 1)) {
    axis.coordinates.resize(sides[0]);
    read_unpacked(*scale, axis.coordinates);
  }
  return axis;
}

std::filesystem::path dimension_of(hid_t array, std::size_t index) {
  const std::optional<Handle> scale = scale_of(array, index);
  return scale ? path_of(*scale) : std::filesystem::path();
}

/// Which of a dataset's axes, counted from `first`, is a dimension.
std::optional<int> axis_along(const std::filesystem::path& dimension, hid_t dataset, std::size_t first,
                              int axes) {
  for (int a = 0; a < axes && !dimension.empty(); ++a) {
    if (dimension == dimension_of(dataset, first + a)) return a;
  }
  return std::nullopt;
}

/// The coordinates in a dataset's group. `first` is the index of the dataset's first spatial axis.
std::vector<StoredCoordinate> coordinates_beside(hid_t dataset, hid_t group, std::size_t first,
                                                 const Pixels& values) {
  const bool has_planes = values.planes > 1;
  std::vector<StoredCoordinate> beside;
  for (auto [name, shape] : arrays_in(group)) {
    if (name.find('/') != std::string::npos || name == path_of(dataset).filename()) continue;
    const Handle array(H5Dopen2(group, name.c_str(), H5P_DEFAULT), H5Dclose);
    if (!names_x_or_y(name)) name = coordinate_name(array);
    if (!could_be_coordinate({name, shape}, values) || !holds_real_numbers(array)) continue;
    std::optional<int> axis;
    if (shape.size() == 1) {
      // In netCDF a vector lies along a dimension, which is a scale that is attached to it, or itself.
      const std::filesystem::path dimension =
          H5DSis_scale(array) > 0 ? path_of(array) : dimension_of(array, 0);
      axis = axis_along(dimension, dataset, first, has_planes ? 3 : 2);
      if (!axis && !dimension.empty() && !dimension_of(dataset, first).empty()) continue;
      shape.insert(shape.begin(), 1);
    }
    Pixels points = Pixels::for_shape(shape, HUGE_VAL, has_planes ? Rank::plane_or_volume : Rank::plane);
    read_unpacked(array, points.values);
    beside.push_back(has_planes && !axis ? volume_coordinate({name, shape}, std::move(points))
                                         : StoredCoordinate{name, std::move(points), axis});
  }
  return beside;
}

/// Whether x is the slower axis: MATLAB and Octave store a matrix column by column, and gprMax indexes its
/// volumes [x, y, z].
bool is_x_first(hid_t dataset, std::span<const std::uint64_t> shape) {
  const auto has = [&](const std::string& object, const char* attribute) {
    return H5Aexists_by_name(dataset, object.c_str(), attribute, H5P_DEFAULT) > 0;
  };
  return has(".", "MATLAB_class") || has(path_of(dataset).parent_path(), "OCTAVE_NEW_FORMAT") ||
         (has("/", "dx_dy_dz") && shape.size() == 3);
}

Pixels read_contents(const std::filesystem::path& path, const std::string& name, Rank rank) {
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::unlocked_access()), H5Fclose);
  const Handle dataset = open_dataset(file, name);
  if (!holds_real_numbers(dataset)) throw ArrayFileError("its dataset does not hold real numbers");
  const std::vector<std::uint64_t> shape = shape_of(dataset);
  Pixels pixels = Pixels::for_shape(shape, HUGE_VAL, rank);
  read_quantity(dataset, pixels.values);
  const std::size_t first = pixels.planes > 1 ? shape.size() - 3 : first_plane_axis(shape);
  const Handle group(H5Gopen2(dataset, path_of(dataset).parent_path().c_str(), H5P_DEFAULT), H5Gclose);
  const std::vector<StoredCoordinate> beside = coordinates_beside(dataset, group, first, pixels);
  const auto axis = [&](std::size_t index) { return axis_of(dataset, group, shape, first + index); };
  if (pixels.planes > 1)
    return oriented_volume(pixels, is_x_first(dataset, shape), {axis(0), axis(1), axis(2)}, beside);
  // On a 3D grid, an upright section stays upright.
  if (rank == Rank::plane_or_volume && (axis_named(axis(0).name) == 2 || axis_named(axis(1).name) == 2))
    return oriented_volume(pixels, false, {StoredAxis{}, axis(0), axis(1)}, {});
  return oriented(std::move(pixels), is_x_first(dataset, shape) || is_layer_of_volume(shape),
                  {axis(0), axis(1)}, beside);
}

}  // namespace

bool is_hdf5_file(const std::filesystem::path& path) {
  const auto lock = hdf5::lock_library();
  return H5Fis_hdf5(path.c_str()) > 0;
}

Pixels read_hdf5_array(const std::filesystem::path& path, const std::string& dataset, Rank rank) {
  const auto lock = hdf5::lock_library();
  try {
    return read_contents(path, dataset, rank);
  } catch (const OutputError&) {
    throw ArrayFileError("it is damaged, or compressed with a filter that this HDF5 library lacks");
  }
}

}  // namespace stencilsim
