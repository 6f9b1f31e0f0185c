#pragma once

#include "solver/fdtd/space/space.hpp"
#include "solver/pictures/sketch.hpp"

namespace stencilsim::fdtd {

/// Adds the materials at a window's points, and the absorber.
void sketch_space(const Space& space, const Window& window, pictures::Sketch& sketch);

}  // namespace stencilsim::fdtd
