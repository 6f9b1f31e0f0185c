#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "solver/output/formats.hpp"

namespace stencilsim {

/// Hands over the next plane of a file's values, in bands of whole rows.
using NextPlane = std::function<void(const std::function<void(std::span<const std::byte>)>& take)>;

/// One HDF5 file with a dataset (planes, ny, nx) for each field, on the scales `axis`, y and x. The planes
/// of one field come before those of the next.
void write_planes_file(const Destination& destination, const FrameFormat& format, const Quantity& axis,
                       std::span<const double> planes, const NextPlane& next_plane);

/// Like write_planes_file(), with a single plane on a time axis.
void write_frame_file(const Destination& destination, const FrameFormat& format, double time,
                      const NextPlane& next_plane);

/// The contents of a file for write_planes_file(), with only this rank's rows of each plane.
struct PlanesFile {
  std::string name;
  FrameFormat format;
  Quantity axis;
  std::vector<double> planes;
  std::vector<std::byte> own_rows;
};

}  // namespace stencilsim
