// The steps that turn painted materials into what each point sees, in the order in which they run.
#pragma once

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {

/// Gives each cell with several materials their mean.
void smooth_interfaces(const Scene& scene, Media& media);

/// Gives the points of graded materials that have no mean their values. Throws InputError where one is not
/// stable.
void sample_graded(Media& media);

/// Goes over the outlines of strong materials, perfect conductors and slanted films again, with their exact
/// shapes.
void refine_outlines(const Scene& scene, Media& media);

}  // namespace stencilsim::fdtd
