// Moves the rows of a tile from the grid into the ring, and out again.
#pragma once

#include "kernels/cpu/round.hpp"
#include "kernels/cpu/row_ring.hpp"

namespace stencilsim::cpu {

void load_rows(const Round& round, const Tile& tile, const RingRows& ring, Rows rows);
/// Also notes the first cell that is not finite.
void store_rows(const Round& round, const Tile& tile, const RingRows& ring, Rows rows);
/// Makes the list anew, of the grid's cache lines that these rows will touch.
void list_lines(const Round& round, const Tile& tile, Rows loaded, Rows stored, FetchList& list);

}  // namespace stencilsim::cpu
