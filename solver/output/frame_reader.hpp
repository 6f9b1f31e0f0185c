#pragma once

#include <filesystem>
#include <vector>

#include "kernels/core/extent.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

/// Reads a window of each of the format's fields from a frame's file. The window counts the frame's own
/// points. Throws OutputError if the file does not hold such fields.
std::vector<std::vector<double>> read_frame_window(const std::filesystem::path& path,
                                                   const FrameFormat& format, const Window& window);

}  // namespace stencilsim
