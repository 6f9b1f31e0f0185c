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
  /// Empty for all datatypes.
  std::optional<int> datatype = {};
};

/// The one cell that no other places. Throws LayoutError, as flatten_layer() does.
std::string top_cell(const Library& library);

struct FlatLayer {
  /// At least one polygon, in database units.
  std::vector<Corners> polygons;
  /// The cells that are placed but not in the file, such as a foundry's black boxes.
  std::set<std::string> absent_cells;
};

FlatLayer flatten_layer(const Library& library, const std::string& cell, LayerChoice choice);

/// The end of a message about absent cells: "places cells that are not in the file, ...".
std::string describe_absent(const std::set<std::string>& cells);

}  // namespace stencilsim::gds
