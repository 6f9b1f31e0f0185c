#pragma once

#include <vector>

#include "solver/geometry/mesh.hpp"

namespace stencilsim {

struct Weighted {
  int index;
  double weight;
};

/// The weights of linear interpolation between the nodes of an axis. Weights of 0 are left out.
std::vector<Weighted> between_nodes(const Axis& axis, double position);

/// Like between_nodes(), but between cell centres. Beyond a wall lies the mirror image, times that wall's
/// parity.
std::vector<Weighted> between_centers(const Axis& axis, double position,
                                      std::array<double, 2> parity = {1, 1});

}  // namespace stencilsim
