#pragma once

#include "solver/pictures/figure.hpp"
#include "solver/pictures/sketch.hpp"

namespace stencilsim::pictures {

/// The lines between a sketch's areas, as pairs of points. None if they would cover the picture.
std::vector<Point> borders_of(const Sketch& sketch);

}  // namespace stencilsim::pictures
