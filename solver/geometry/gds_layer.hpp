// One layer of a GDSII cell, with all that the cell places.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/geometry/gds_library.hpp"

namespace stencilsim::gds {

struct LayerChoice {
  int layer;
  /// Without one, all.
  std::optional<int> datatype = {};
};

/// The one cell that no other places. Throws LayoutError, as flatten_layer() does.
std::string top_cell(const Library& library);

/// One polygon or more, in the database unit.
std::vector<Corners> flatten_layer(const Library& library, const std::string& cell, LayerChoice choice);

}  // namespace stencilsim::gds
