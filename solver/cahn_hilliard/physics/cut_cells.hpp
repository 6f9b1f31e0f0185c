// The cells through which a domain's edge runs.
#pragma once

#include <vector>

#include "kernels/rules/cahn_hilliard_walls.hpp"
#include "solver/geometry/raster/scene.hpp"

namespace stencilsim::cahn_hilliard {

struct CutCell {
  int x = 0;
  /// Each face's as seen from within the cell.
  rules::OpenShares open;
  /// If not, a thin wall may part it.
  bool is_open_in_one_piece = false;
};

/// For each row, by rising x. What has a label other than 0 is open.
std::vector<std::vector<CutCell>> find_cut_cells(const Scene& scene, int threads);

}  // namespace stencilsim::cahn_hilliard
