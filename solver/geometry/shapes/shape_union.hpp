#pragma once

#include <memory>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// All that lies in any of one or more finite shapes. A cut looks only at those near its line.
std::unique_ptr<Shape> make_union(std::vector<std::unique_ptr<Shape>> parts);

}  // namespace stencilsim
