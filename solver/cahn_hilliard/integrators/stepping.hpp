// The choice of an integrator for Cahn-Hilliard.
#pragma once

#include <optional>
#include <string>

#include "solver/cahn_hilliard/physics/scales.hpp"
#include "solver/phase_field/stepping/stepping.hpp"

namespace stencilsim::cahn_hilliard {

/// Refuses a method that cannot solve this equation.
void check_method(const Stepping& stepping, const Physics& physics, Diagnostics& diagnostics);

/// Replaces auto by a method, gives euler its step, and refuses a step that is unstable. `obstacle` says why
/// the device cannot transform the whole grid, if so; auto then avoids etdrk4 where it can.
Stepping settle(Stepping stepping, const Scales& scales, const std::optional<std::string>& obstacle,
                Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
