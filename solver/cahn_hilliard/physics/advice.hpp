#pragma once

#include "solver/cahn_hilliard/physics/scales.hpp"

namespace stencilsim::cahn_hilliard {

/// The largest spacing among the axes that have more than one cell.
double widest_spacing(const Mesh& mesh);

/// Warns of cases that will run, but are unlikely to show what the user is after.
void advise(const Scales& scales, const InitialField& initial, const Walls& walls, Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
