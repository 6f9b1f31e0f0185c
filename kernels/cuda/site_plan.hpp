// Deals a grid's sites out to the threads that hold their cells.
//
// A thread cannot index its registers, so it drives and records whole words: its cells of one row. Before a
// launch the signals are spread into a table of such words, and afterwards the taps are picked from another.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/site_index.hpp"
#include "kernels/cuda/tile_plan.hpp"

namespace stencilsim::cuda {

struct SitePlan {
  /// For each thread of each tile with sites: a bit for each field in which it has any and, above those,
  /// where their records begin.
  std::vector<int> thread_entries;
  std::vector<ThreadSites> records;
  /// For each place in a step's row of drive words: the signal's column, or −1.
  std::vector<int> drive_columns;
  /// For each column of the taps: the place in a step's row of tap words, or −1.
  std::vector<int> tap_places;
  int tap_row_length = 0;
};

/// Also sets each tile's site_list.
SitePlan plan_sites(TilePlan& tiles, const SiteIndex& sites, std::span<const VariantShape> variants);

/// out[step][x] = in[step][columns[x]], for a column that is not negative.
template <class Real>
struct PickColumns {
  const Real* in;
  int in_pitch;
  const int* columns;
  Real* out;
  int out_pitch;
  /// Whether negative columns give −0, whose addition changes no bit. Otherwise they are left to other
  /// engines.
  bool clears_others;

  STENCILSIM_INLINE void operator()(int x, int step) const {
    const int column = columns[x];
    if (column < 0 && !clears_others) return;
    out[std::int64_t{step} * out_pitch + x] =
        column < 0 ? -Real{0} : in[std::int64_t{step} * in_pitch + column];
  }
};

}  // namespace stencilsim::cuda
