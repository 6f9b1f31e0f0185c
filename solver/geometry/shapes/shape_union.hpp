#pragma once

#include <memory>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// The union of one or more finite shapes. A cut looks only at the parts near its line.
std::unique_ptr<Shape> make_union(std::vector<std::unique_ptr<Shape>> parts);

}  // namespace stencilsim
