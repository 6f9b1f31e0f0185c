#include "solver/output/frame_reader.hpp"

#include <algorithm>

#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {

int thinnest_axis(const FrameFormat& format) {
  if (!format.z || format.z->count <= std::min(format.x.count, format.y.count)) return 2;
  return format.y.count <= format.x.count ? 1 : 0;
}

std::vector<std::vector<double>> read_frame_window(const std::filesystem::path& path,
                                                   const FrameFormat& format, const Window& window) {
  using Sizes = std::vector<hsize_t>;
  const auto sizes = [](int y, int x) { return Sizes{1, static_cast<hsize_t>(y), static_cast<hsize_t>(x)}; };
  Sizes wanted_shape{1};
  for (const auto& [name, scale] : format.scales()) wanted_shape.push_back(scale.count);
  Sizes start = sizes(window.y, window.x);
  Sizes stride = sizes(window.stride, window.stride);
  Sizes count = sizes(window.points.height, window.points.width);
  start.front() = 0;
  if (const int across = 3 - thinnest_axis(format); format.z) {
    start.insert(start.begin() + across, wanted_shape[across] / 2);
    stride.insert(stride.begin() + across, 1);
    count.insert(count.begin() + across, 1);
  }

  const auto lock = hdf5::lock_library();
  const hdf5::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::unlocked_access()), H5Fclose);
  const hdf5::Handle in_memory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr),
                               H5Sclose);
  std::vector<std::vector<double>> planes;
  for (const Quantity& field : format.fields) {
    const hdf5::Handle dataset(H5Dopen2(file, field.name.c_str(), H5P_DEFAULT), H5Dclose);
    const hdf5::Handle in_file(H5Dget_space(dataset), H5Sclose);
    Sizes shape(wanted_shape.size());
    if (H5Sget_simple_extent_ndims(in_file) == std::ssize(shape))
      H5Sget_simple_extent_dims(in_file, shape.data(), nullptr);
    if (shape != wanted_shape) throw OutputError(field.name + " has another shape than the run's frames");
    hdf5::checked(
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), stride.data(), count.data(), nullptr));
    std::vector<double>& values = planes.emplace_back(window.points.cells());
    hdf5::checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values.data()));
  }
  return planes;
}

}  // namespace stencilsim
