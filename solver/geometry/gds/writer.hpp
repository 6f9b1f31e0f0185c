#pragma once

#include <string>
#include <vector>

#include "solver/geometry/gds/gds.hpp"

namespace stencilsim::gds {

struct Rectangle {
  Point low;
  Point high;
};

/// The bytes of a GDSII library whose one cell, DESIGN, has these rectangles on layer 1. Its user unit is 1
/// µm.
std::string layout_of(const std::vector<Rectangle>& rectangles, LayoutUnit unit, const std::string& library);

}  // namespace stencilsim::gds
