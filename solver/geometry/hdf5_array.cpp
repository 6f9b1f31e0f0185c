#include <fmt/format.h>

#include <algorithm>

#include "solver/case/words.hpp"
#include "solver/geometry/array_file.hpp"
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

/// The datasets with at least two axes, in all groups.
std::vector<std::string> arrays_in(hid_t file) {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* found) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &names));
  std::erase_if(names, [&](const std::string& name) {
    const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT), H5Oclose);
    return H5Iget_type(object) != H5I_DATASET || shape_of(object).size() < 2;
  });
  return names;
}

Handle open_dataset(hid_t file, const std::string& name) {
  if (const hid_t id = H5Dopen2(file, name.c_str(), H5P_DEFAULT); id >= 0) return {id, H5Dclose};
  const std::vector<std::string> names = arrays_in(file);
  if (names.empty()) throw ArrayFileError("it holds no 2D array");
  if (!name.empty()) {
    throw ArrayFileError(fmt::format("it has no dataset {}{}", in_quotes(name), suggestion(name, names)));
  }
  if (names.size() > 1) throw ArrayFileError("it needs a 'dataset' beside it" + suggestion("", names));
  return {H5Dopen2(file, names.front().c_str(), H5P_DEFAULT), H5Dclose};
}

Pixels read_contents(const std::filesystem::path& path, const std::string& name) {
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::unlocked_access()), H5Fclose);
  const Handle dataset = open_dataset(file, name);
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset), H5Tclose));
  if (kind != H5T_FLOAT && kind != H5T_INTEGER && kind != H5T_ENUM) {
    throw ArrayFileError("its dataset does not hold real numbers");
  }
  Pixels pixels = Pixels::for_shape(shape_of(dataset));
  checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, pixels.values.data()));
  return pixels;
}

}  // namespace

Pixels read_hdf5_array(const std::filesystem::path& path, const std::string& dataset) {
  const auto lock = hdf5::lock_library();
  if (H5Fis_hdf5(path.c_str()) <= 0) throw ArrayFileError("it is not an HDF5, .npy or PNG file");
  try {
    return read_contents(path, dataset);
  } catch (const OutputError&) {
    throw ArrayFileError("it is damaged, or compressed with a filter that this HDF5 library lacks");
  }
}

}  // namespace stencilsim
