// One layer of a GDSII cell, with all that the cell places.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "solver/geometry/gds/library.hpp"

namespace stencilsim::gds {

struct LayerChoice {
  int layer;
  /// Without one, all.
  std::optional<int> datatype = {};
};

/// The one cell that no other places. Throws LayoutError, as flatten_layer() does.
std::string top_cell(const Library& library);

struct FlatLayer {
  /// One or more, in the database unit.
  std::vector<Corners> polygons;
  /// Placed, but not in the file, as a foundry's black boxes are.
  std::set<std::string> absent_cells;
};

FlatLayer flatten_layer(const Library& library, const std::string& cell, LayerChoice choice);

/// "places cells that ...".
std::string describe_absent(const std::set<std::string>& cells);

}  // namespace stencilsim::gds
