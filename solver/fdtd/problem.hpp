#pragma once

#include "solver/run/case.hpp"

namespace stencilsim::fdtd {

ModelKind model_kind();

}  // namespace stencilsim::fdtd
