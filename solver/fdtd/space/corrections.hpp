#pragma once

#include <optional>
#include <string>

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// Names what this case now steps differently from the version that wrote checkpoints of format 1, if
/// anything. `given` are the materials as they were read.
std::optional<std::string> corrected_since_format_1(const Space& space, const std::vector<Material>& given);

}  // namespace stencilsim::fdtd
