// The cells through which a domain's edge runs.
#pragma once

#include <vector>

#include "kernels/rules/cahn_hilliard_walls.hpp"
#include "solver/geometry/raster/scene.hpp"

namespace stencilsim::cahn_hilliard {

struct CutCell {
  int x = 0;
  /// The open shares of the cell's area and faces, with each face as seen from within the cell.
  rules::OpenShares open;
  /// False if a thin wall may split the cell's open area.
  bool is_open_in_one_piece = false;
};

/// The cut cells of each row, sorted by x. Whatever has a label other than 0 is open.
std::vector<std::vector<CutCell>> find_cut_cells(const Scene& scene, int threads);

}  // namespace stencilsim::cahn_hilliard
