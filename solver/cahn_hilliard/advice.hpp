#pragma once

#include "solver/cahn_hilliard/regime.hpp"

namespace stencilsim::cahn_hilliard {

/// Warns of cases that will run, but are unlikely to show what the user is after.
void advise(const Regime& regime, const InitialField& initial, const Walls& walls, Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
