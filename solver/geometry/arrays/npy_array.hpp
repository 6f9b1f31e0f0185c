// A .npy file as a stream, which may come from an archive.
#pragma once

#include <iosfwd>

#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {

std::vector<std::uint64_t> read_npy_shape(std::istream& in);
/// Reads the array, not yet oriented, from a stream that holds at most `bytes`. A vector becomes one row.
Pixels read_npy_values(std::istream& in, double bytes, Rank rank);

}  // namespace stencilsim
