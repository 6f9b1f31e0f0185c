// The key `initial` of a design.
#pragma once

#include "solver/design/pixel_grid.hpp"
#include "solver/geometry/arrays/interpolation.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::design {

schema::Key initial_density_key();

/// Throws InputError where the density does not lie between 0 and 1.
Density read_initial_density(const Value& initial, const PixelGrid& grid);

/// The lengths that a stretch shares with each of the equal parts of a whole, as far as there are any.
std::vector<Weighted> overlaps(Interval stretch, Interval whole, int parts);

}  // namespace stencilsim::design
