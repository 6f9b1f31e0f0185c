// The direction across the interface in a node's cell.
#pragma once

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {

/// A side is followed this many cells inside its cell, so that a face on the side counts for neither cell.
inline constexpr double beside_rim = 3e-6;

struct CellSide {
  Point from;
  Point to;
  std::vector<LabelRun> runs;
};

/// The interface's unit normal, or 0 at a slanted sheet: the current along a sheet is so much larger than
/// that across it that it would swamp any estimate of the latter. `sides` are in the order of node_edges.
Point interface_normal(const CutNode& node, const std::array<CellSide, 4>& sides, const Patch& patch,
                       const Media& media);

}  // namespace stencilsim::fdtd
