#pragma once

#include <filesystem>
#include <span>

#include "solver/output/formats.hpp"

namespace stencilsim {

/// One HDF5 file with a dataset (1, ny, nx) for each field, on the scales time, y and x. `values` holds the
/// fields one after the other.
void write_frame_file(const std::filesystem::path& path, const FrameFormat& format, double time,
                      std::span<const std::byte> values);

/// The same with any number of planes, along another first scale.
void write_planes_file(const std::filesystem::path& path, const FrameFormat& format, const Quantity& axis,
                       std::span<const double> planes, std::span<const std::byte> values);

}  // namespace stencilsim
