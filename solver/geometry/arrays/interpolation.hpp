#pragma once

#include <vector>

#include "solver/geometry/mesh.hpp"

namespace stencilsim {

struct Weighted {
  int index;
  double weight;
};

/// Linear interpolation between the nodes of an axis. Only weights other than 0 are listed.
std::vector<Weighted> between_nodes(const Axis& axis, double position);

/// The same between cell centres. Beyond a wall lies the mirror image, times that wall's parity.
std::vector<Weighted> between_centers(const Axis& axis, double position,
                                      std::array<double, 2> parity = {1, 1});

}  // namespace stencilsim
