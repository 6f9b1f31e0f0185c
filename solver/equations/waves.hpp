#pragma once

#include "solver/phase_field/system/system.hpp"

namespace stencilsim::equations {

/// Whether the formulas may carry short waves that no diffusion damps, as those of sound or of central
/// advection do. RKC's long steps would amplify them.
bool has_undamped_waves(phase_field::System& system);

/// The highest angular frequency at which two fields drive each other round through their `rate` terms, as a
/// formula. There is none if no two fields appear in each other's rates.
std::optional<expression::Expr> frequency_of_reactions(phase_field::System& system);

}  // namespace stencilsim::equations
