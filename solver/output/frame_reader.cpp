#include "solver/output/frame_reader.hpp"

#include <array>

#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {

std::vector<std::vector<double>> read_frame_window(const std::filesystem::path& path,
                                                   const FrameFormat& format, const Window& window) {
  using Triple = std::array<hsize_t, 3>;
  const auto triple = [](int planes, int y, int x) {
    return Triple{static_cast<hsize_t>(planes), static_cast<hsize_t>(y), static_cast<hsize_t>(x)};
  };
  const Triple start = triple(0, window.y, window.x);
  const Triple stride = triple(1, window.stride, window.stride);
  const Triple count = triple(1, window.points.height, window.points.width);

  const auto lock = hdf5::lock_library();
  const hdf5::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::unlocked_access()), H5Fclose);
  const hdf5::Handle in_memory(H5Screate_simple(count.size(), count.data(), nullptr), H5Sclose);
  std::vector<std::vector<double>> planes;
  for (const Quantity& field : format.fields) {
    const hdf5::Handle dataset(H5Dopen2(file, field.name.c_str(), H5P_DEFAULT), H5Dclose);
    const hdf5::Handle in_file(H5Dget_space(dataset), H5Sclose);
    Triple shape{};
    if (H5Sget_simple_extent_ndims(in_file) == std::ssize(shape))
      H5Sget_simple_extent_dims(in_file, shape.data(), nullptr);
    if (shape != triple(1, format.y.count, format.x.count))
      throw OutputError(field.name + " has another shape than the run's frames");
    hdf5::checked(
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), stride.data(), count.data(), nullptr));
    std::vector<double>& values = planes.emplace_back(window.points.cells());
    hdf5::checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values.data()));
  }
  return planes;
}

}  // namespace stencilsim
