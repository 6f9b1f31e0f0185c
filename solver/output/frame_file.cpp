#include "solver/output/frame_file.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <vector>

#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {
namespace {

using hdf5::checked;
using hdf5::Handle;

/// Properties that store no time stamps, so that equal runs give equal bytes.
Handle without_times(hid_t kind) {
  Handle properties(H5Pcreate(kind), H5Pclose);
  checked(H5Pset_obj_track_times(properties, false));
  return properties;
}

Handle make_dataset(hid_t file, const Quantity& quantity, std::span<const hsize_t> shape, Precision precision,
                    bool compress) {
  const int rank = static_cast<int>(shape.size());
  const Handle space(H5Screate_simple(rank, shape.data(), nullptr), H5Sclose);
  const Handle properties = without_times(H5P_DATASET_CREATE);
  if (compress) {
    std::vector<hsize_t> chunk(shape.begin(), shape.end());
    for (hsize_t& side : chunk) side = std::min<hsize_t>(side, rank > 3 ? 64 : 256);
    checked(H5Pset_chunk(properties, rank, chunk.data()));
    checked(H5Pset_shuffle(properties));
    checked(H5Pset_deflate(properties, 1));
  }
  const hid_t type = hdf5::type_of(precision);
  Handle dataset(H5Dcreate2(file, quantity.name.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT),
                 H5Dclose);

  checked(H5LTset_attribute_string(file, quantity.name.c_str(), "units", quantity.unit.c_str()));
  return dataset;
}

Handle write_scale(hid_t file, const Quantity& quantity, std::span<const double> values) {
  Handle dataset =
      make_dataset(file, quantity, std::array{hsize_t{values.size()}}, Precision::float64, false);
  checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  checked(H5DSset_scale(dataset, quantity.name.c_str()));
  return dataset;
}

void write_plane(hid_t dataset, const FrameFormat& format, std::vector<hsize_t> count, hsize_t plane,
                 const NextPlane& next_plane) {
  const hsize_t length = count[1];
  std::vector<hsize_t> start(count.size());
  start[0] = plane;
  count[0] = 1;
  next_plane([&](std::span<const std::byte> band) {
    if (band.empty()) return;
    count[1] = band.size() / (format.field_bytes() / length);
    const Handle in_file(H5Dget_space(dataset), H5Sclose);
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    const Handle in_memory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr), H5Sclose);
    checked(H5Dwrite(dataset, hdf5::type_of(format.precision), in_memory, in_file, H5P_DEFAULT, band.data()));
    start[1] += count[1];
  });
  if (start[1] != length) throw std::logic_error("a frame does not have its format's size");
}

void write_contents(const std::filesystem::path& path, const FrameFormat& format, const Quantity& first_axis,
                    std::span<const double> planes, const NextPlane& next_plane) {
  Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, without_times(H5P_FILE_CREATE), hdf5::unlocked_access()),
              H5Fclose);
  checked(H5LTset_attribute_int(file, "/", "format", &format_version, 1));
  std::vector<Handle> scales;
  scales.push_back(write_scale(file, first_axis, planes));
  std::vector<hsize_t> shape{planes.size()};
  for (const auto& [name, scale] : format.scales()) {
    scales.push_back(write_scale(file, {name, format.length_unit}, scale.points()));
    shape.push_back(scale.count);
  }
  std::vector<Handle> datasets;
  for (const Quantity& field : format.fields)
    datasets.push_back(make_dataset(file, field, shape, format.precision, format.compress));
  for (hsize_t plane = 0; plane < planes.size(); ++plane) {
    for (const Handle& dataset : datasets) write_plane(dataset, format, shape, plane, next_plane);
  }
  for (Handle& dataset : datasets) {
    for (unsigned axis = 0; axis < scales.size(); ++axis)
      checked(H5DSattach_scale(dataset, scales[axis], axis));
    dataset.close();
  }
  for (Handle& scale : scales) scale.close();
  file.close();
}

}  // namespace

void write_frame_file(const Destination& destination, const FrameFormat& format, double time,
                      const NextPlane& next_plane) {
  write_planes_file(destination, format, {"time", format.time_unit}, std::array{time}, next_plane);
}

void write_planes_file(const Destination& destination, const FrameFormat& format, const Quantity& axis,
                       std::span<const double> planes, const NextPlane& next_plane) {
  hdf5::write_whole(destination, [&](const std::filesystem::path& temporary) {
    write_contents(temporary, format, axis, planes, next_plane);
  });
}

}  // namespace stencilsim
