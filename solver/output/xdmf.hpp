#pragma once

#include <span>
#include <string>

#include "solver/output/formats.hpp"

namespace stencilsim {

/// The index of a series of frames, in the one form that all three of ParaView's XDMF readers take: a 3D
/// mesh, one point thick for a 2D grid, with a file for each frame. A time of NaN stands for a frame that is
/// gone.
void write_xdmf_index(const Destination& destination, const FrameFormat& frames, const FrameFormat& setup,
                      std::span<const double> times);

/// The index of a file of several planes, as one volume: the planes lie a cell apart along z.
std::string xdmf_volume(const FrameFormat& format, std::size_t planes, const std::string& file);

}  // namespace stencilsim
