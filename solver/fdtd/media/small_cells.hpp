// A cell of Hz that metal has left little area, and long edges, would ring faster than the time step can
// follow.
#pragma once

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {

/// Makes small cut cells stable at the CFL limit of the uncut grid, in the ways that change waves least.
void stabilise_small_cells(Media& media);

}  // namespace stencilsim::fdtd
