// Finds the nodes near the outlines of some of a scene's labels, and what lies around each.
#pragma once

#include <functional>
#include <optional>

#include "solver/geometry/raster/patch.hpp"

namespace stencilsim {

struct OutlineSearch {
  /// The number of the grid's nodes along x and y.
  Extent points;
  /// Only patches that may hold a wanted label are visited.
  std::function<bool(Label)> is_wanted;
  /// Whether a label's straight edges move out by a hair, so that it is there even with no thickness.
  std::function<bool(Label)> is_closed;
  int threads;
  /// If it is set, the search may leave out the other rows of nodes.
  std::optional<int> only_row = {};
};

/// Visits each node that has an outline within one cell along both axes. One thread visits a row's nodes,
/// from left to right.
void for_outline_nodes(const Scene& scene, const OutlineSearch& search,
                       const std::function<void(int x, int y, const Patch&)>& visit);

}  // namespace stencilsim
