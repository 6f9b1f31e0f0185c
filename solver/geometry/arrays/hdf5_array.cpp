#include <hdf5_hl.h>

#include <algorithm>
#include <array>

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

/// Reads an axis from its label and its first dimension scale, which is how netCDF-4 stores a coordinate.
StoredAxis axis_of(hid_t dataset, std::size_t index, std::uint64_t length) {
  std::array<char, 256> label{};
  H5DSget_label(dataset, index, label.data(), label.size());
  StoredAxis axis{label.data()};
  if (H5DSget_num_scales(dataset, index) <= 0) return axis;
  hid_t first = H5I_INVALID_HID;
  const auto keep = [](hid_t /*dataset*/, unsigned /*index*/, hid_t scale, void* kept) -> herr_t {
    return H5Iinc_ref(*static_cast<hid_t*>(kept) = scale);
  };
  checked(H5DSiterate_scales(dataset, index, nullptr, keep, &first));
  const Handle scale(first, H5Dclose);
  if (axis.name.empty()) axis.name = text_attribute(scale, "axis");
  if (axis.name.empty()) axis.name = path_of(scale).filename();
  const std::vector<std::uint64_t> shape = shape_of(scale);
  // A scale may also give the edges of the cells.
  if (holds_real_numbers(scale) && shape.size() == 1 && (shape[0] == length || shape[0] == length + 1)) {
    axis.coordinates.resize(shape[0]);
    read_unpacked(scale, axis.coordinates);
  }
  return axis;
}

/// Whether x is the slower axis: MATLAB and Octave store a matrix column by column, and gprMax indexes its
/// volumes [x, y, z].
bool is_x_first(hid_t dataset, std::span<const std::uint64_t> shape) {
  const auto has = [&](const std::string& object, const char* attribute) {
    return H5Aexists_by_name(dataset, object.c_str(), attribute, H5P_DEFAULT) > 0;
  };
  return has(".", "MATLAB_class") || has(path_of(dataset).parent_path(), "OCTAVE_NEW_FORMAT") ||
         (has("/", "dx_dy_dz") && shape.size() == 3) || is_layer_of_volume(shape);
}

Pixels read_contents(const std::filesystem::path& path, const std::string& name) {
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::unlocked_access()), H5Fclose);
  const Handle dataset = open_dataset(file, name);
  if (!holds_real_numbers(dataset)) throw ArrayFileError("its dataset does not hold real numbers");
  const std::vector<std::uint64_t> shape = shape_of(dataset);
  Pixels pixels = Pixels::for_shape(shape);
  read_unpacked(dataset, pixels.values);
  const std::size_t first = first_plane_axis(shape);
  return oriented(std::move(pixels), is_x_first(dataset, shape), axis_of(dataset, first, shape[first]),
                  axis_of(dataset, first + 1, shape[first + 1]));
}

}  // namespace

bool is_hdf5_file(const std::filesystem::path& path) {
  const auto lock = hdf5::lock_library();
  return H5Fis_hdf5(path.c_str()) > 0;
}

Pixels read_hdf5_array(const std::filesystem::path& path, const std::string& dataset) {
  const auto lock = hdf5::lock_library();
  try {
    return read_contents(path, dataset);
  } catch (const OutputError&) {
    throw ArrayFileError("it is damaged, or compressed with a filter that this HDF5 library lacks");
  }
}

}  // namespace stencilsim
