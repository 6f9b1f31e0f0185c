#pragma once

#include <vector>

#include "solver/run/case.hpp"

namespace stencilsim {

/// The table of models.
std::vector<ModelKind> models();

}  // namespace stencilsim
