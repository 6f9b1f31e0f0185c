#pragma once

#include "solver/phase_field/system/system.hpp"

namespace stencilsim::equations {

/// Whether the formulas may carry short waves that no diffusion damps, as those of sound or of central
/// advection do. RKC's long steps would amplify them.
bool has_undamped_waves(phase_field::System& system);

}  // namespace stencilsim::equations
