// The cells through which a domain's edge runs.
#pragma once

#include <vector>

#include "solver/geometry/solids/solid_scene.hpp"
#include "solver/phase_field/domain/cell_facts.hpp"

namespace stencilsim::phase_field {

/// What a wall leaves open of a cell and of its faces, from 0 to 1.
struct OpenShares {
  double area = 0;
  PerFace faces{};
};

struct CutCell {
  int x = 0;
  /// The open shares of the cell's area, or volume, and faces, with each face as seen from within the cell.
  OpenShares open;
  /// False if a thin wall may split the cell's open area.
  bool is_open_in_one_piece = false;
  /// The edge's length, or area, summed from slice to slice. It is rougher than a chord, but follows a
  /// corner.
  double traced_length = 0;
};

/// The cut cells of each row, sorted by x.
using CutRows = std::vector<std::vector<CutCell>>;

/// Whatever has a label other than 0 is open.
CutRows find_cut_cells(const SolidScene& scene, int threads);

}  // namespace stencilsim::phase_field
