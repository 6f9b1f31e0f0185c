#pragma once

#include "solver/run/case.hpp"

namespace stencilsim::cahn_hilliard {

ModelKind model_kind();

}  // namespace stencilsim::cahn_hilliard
