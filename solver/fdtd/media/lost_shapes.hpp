#pragma once

#include "solver/fdtd/media/material_map.hpp"

namespace stencilsim::fdtd {

/// Warns of each item of the geometry that leaves no trace in the map that was made from this scene.
void warn_of_lost_shapes(const Scene& scene, const MaterialMap& map, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
