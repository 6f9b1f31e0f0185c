// Compiled in place of npz_array.cpp when minizip is not found.
#include "solver/geometry/arrays/array_file.hpp"

namespace stencilsim {

Pixels read_npz(const std::filesystem::path& /*path*/, const std::string& /*dataset*/, Rank /*rank*/) {
  throw ArrayFileError("it is a zip file, and this build has no minizip to open one; save the array as .npy");
}

}  // namespace stencilsim
