#pragma once

#include "solver/run/case.hpp"

namespace stencilsim::equations {

ModelKind model_kind();

}  // namespace stencilsim::equations
