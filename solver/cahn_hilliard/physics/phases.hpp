#pragma once

#include <optional>
#include <vector>

#include "solver/cahn_hilliard/physics/free_energy.hpp"

namespace stencilsim::cahn_hilliard {

/// Two compositions that can coexist, and the flat interface between them.
struct Phases {
  Range values;
  /// f′ in both: the slope of their common tangent.
  double potential;
  /// The interface's energy per length or, in 3D, per area.
  double tension;
  /// From 10 % to 90 % of the way.
  double interface_width;
};

/// Where f has a common tangent. Of several such pairs, it is the one nearest to `mean`.
std::optional<Phases> find_phases(const FreeEnergy& energy, double kappa, double mean);

/// The stretches between the phases in which f″ is negative.
std::vector<Range> find_spinodal(const FreeEnergy& energy, const Phases& phases);

}  // namespace stencilsim::cahn_hilliard
