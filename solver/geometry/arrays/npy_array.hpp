// A .npy file as a stream, which may come from an archive.
#pragma once

#include <iosfwd>

#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {

std::vector<std::uint64_t> read_npy_shape(std::istream& in);
/// The stream holds `bytes` at most.
Pixels read_npy(std::istream& in, double bytes);

}  // namespace stencilsim
