// A conductor whose skin depth is far below a cell is closer to a perfect one than to any mean.
#pragma once

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {

/// Replaces such good conductors by perfect ones, unless the scene has a film of one that is thin enough to
/// let something through.
std::vector<Material> with_good_conductors_perfect(std::vector<Material> materials, const Scene& scene,
                                                   const YeeGrid& grid, const MediaOptions& options);

}  // namespace stencilsim::fdtd
