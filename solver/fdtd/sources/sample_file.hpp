#pragma once

#include <vector>

#include "solver/geometry/mesh.hpp"

namespace stencilsim::fdtd {

/// The times and values in a CSV file, in the case's units: two or more, by rising time.
std::vector<Point> read_sample_file(const Value& file, const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
