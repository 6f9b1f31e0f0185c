// Reads cut nodes off the geometry.
#pragma once

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {

/// Enters a node among the media's cut nodes, if it is one. Threads may survey different rows.
void survey_cut_node(Media& media, int x, int y, const Patch& patch);

/// Where a cell is metal but for one corner, no side tells the field in that corner. The neighbours
/// along the interface, which have such a side, take over its area.
void hand_over_slivers(Media& media);

}  // namespace stencilsim::fdtd
