// Walls that pass between the centres of two cells, both of which lie in the domain.
#pragma once

#include <array>
#include <vector>

#include "solver/geometry/solids/solid_scene.hpp"

namespace stencilsim::phase_field {

/// For each axis and each row, the sorted columns of some cells. It stands for their low faces.
using FaceList = std::array<std::vector<std::vector<int>>, 3>;

/// The faces that such a wall seals. The label 0 is wall.
FaceList find_sealed_faces(const SolidScene& scene, const LabelGrid& mask, int threads);

/// Whether no wall lies between a point and the centre of a cell beside it. The point is in cells from the
/// grid's origin. In a volume, the way goes level to the cell's column, and then along that.
bool is_way_open(const SolidScene& scene, const Point3& from, const std::array<int, 3>& cell);

}  // namespace stencilsim::phase_field
