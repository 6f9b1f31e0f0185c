#pragma once

#include <optional>

#include "solver/cahn_hilliard/free_energy.hpp"

namespace stencilsim::cahn_hilliard {

/// Two compositions that can coexist, and the flat interface between them.
struct Phases {
  Range values;
  /// Its energy per length.
  double tension;
  /// From 10 % to 90 % of the way.
  double interface_width;
};

/// Where f has a common tangent. Of several such pairs, it is the one nearest to `mean`.
std::optional<Phases> find_phases(const FreeEnergy& energy, double kappa, double mean);

}  // namespace stencilsim::cahn_hilliard
