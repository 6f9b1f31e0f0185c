#pragma once

#include <optional>
#include <string>

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// What this case is stepped with differently from the version that wrote checkpoints of format 1, in words.
/// `given` are its materials as they were read.
std::optional<std::string> corrected_since_format_1(const Space& space, const std::vector<Material>& given);

}  // namespace stencilsim::fdtd
