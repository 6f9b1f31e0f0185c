// Walls that pass between the centres of two cells, both of which lie in the domain.
#pragma once

#include <array>
#include <vector>

#include "solver/geometry/raster/scene.hpp"

namespace stencilsim::phase_field {

/// For each row, the sorted columns of the cells whose west face such a wall seals, and likewise for their
/// south faces. The label 0 is wall.
std::array<std::vector<std::vector<int>>, 2> find_sealed_faces(const Scene& scene, const LabelGrid& mask,
                                                               int threads);

}  // namespace stencilsim::phase_field
