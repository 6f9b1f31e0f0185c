#pragma once

#include <filesystem>
#include <vector>

#include "kernels/core/extent.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

/// The axis across which pictures cut a frame: the one with the fewest points, and z if that is among them.
int thinnest_axis(const FrameFormat& format);

/// Reads a window of each of the format's fields from a frame's file. The window counts the frame's own
/// points: in a volume, those of the middle plane across its thinnest axis. Throws OutputError if the file
/// does not hold such fields.
std::vector<std::vector<double>> read_frame_window(const std::filesystem::path& path,
                                                   const FrameFormat& format, const Window& window);

}  // namespace stencilsim
