// Takes one tile through all the steps of a round in a single sweep from north to south. Each step trails
// the one before it by a row or two, so a row is read from memory once and written once.
#pragma once

#include "kernels/cpu/round.hpp"
#include "kernels/cpu/row_ring.hpp"

namespace stencilsim::cpu {

void sweep_tile(const Round& round, const Tile& tile, RowRing& ring);

}  // namespace stencilsim::cpu
