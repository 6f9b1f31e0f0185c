#pragma once

#include <functional>
#include <span>
#include <vector>

#include "solver/output/formats.hpp"

namespace stencilsim {

/// Hands over the next plane of a file's values, in bands of whole rows or, of a volume, of whole layers
/// along z.
using NextPlane = std::function<void(const std::function<void(std::span<const std::byte>)>& take)>;

/// One HDF5 file with a dataset (planes, ny, nx) or (planes, nz, ny, nx) for each field, on `axis` and the
/// format's scales. A plane of each field comes before the next plane of any.
void write_planes_file(const Destination& destination, const FrameFormat& format, const Quantity& axis,
                       std::span<const double> planes, const NextPlane& next_plane);

/// Like write_planes_file(), with a single plane on a time axis.
void write_frame_file(const Destination& destination, const FrameFormat& format, double time,
                      const NextPlane& next_plane);

/// The contents of a file for write_planes_file().
struct PlanesFile {
  std::string name;
  FrameFormat format;
  Quantity axis;
  std::vector<double> planes;
  /// This rank's rows of a plane, field after field, which last until the next call. It may use the device,
  /// so only the run's own thread may call it.
  std::function<std::span<const std::byte>(std::size_t plane)> own_rows;
};

}  // namespace stencilsim
