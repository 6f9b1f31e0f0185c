// All that the CPU engine knows of a rule's code: a table of loops, each over a patch of a tile.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/launch.hpp"
#include "kernels/core/nodes.hpp"
#include "kernels/cpu/fetch_list.hpp"
#include "kernels/cpu/ring_row.hpp"

namespace stencilsim::cpu {

/// A node at a tile's unwrapped coordinates.
struct TileNode : ListedNode {
  /// Where its states lie among those of the tile's row.
  int place;
  /// Whether the nodes at the other ends of these edges are listed too, and so have set them before.
  bool joins_east;
  bool joins_north;
};

/// The tile that is being swept, as the loops see it.
struct TileView {
  /// Each loop takes a copy, which the compiler knows that no store changes.
  const void* rule;
  const Series& series;
  RingRows rows;
  /// The unwrapped x of the rows' first column.
  int x;
  const Site* sites;
  const TileNode* nodes;
  FetchList& coming;
  int step = 0;

  template <class Real>
  [[nodiscard]] Real* row(int y) const {
    return rows[y].values_as<Real>();
  }
  [[nodiscard]] Where where(int column, int y) const { return {x + column, series.first_row + y, step, 0}; }
};

/// Runs on some rows, from `begin` to before `end`. Those are columns, in whole cache lines; for sites and
/// nodes they are places in the tile's list. Neither range is empty.
using Loop = void (*)(const TileView& tile, Rows rows, int begin, int end);

struct PassLoops {
  /// The rows by which the pass trails the first of its step.
  int lag = 0;
  Margin reach = {};
  /// Null for the variants in which the pass does nothing.
  std::vector<Loop> of_variant = {};
  /// A Keyed pass has this, which lists the KeyRuns of a row that has just been loaded.
  Loop find_key_runs = nullptr;
  /// A bit for each field whose sites act after the pass.
  std::uint32_t sites_after = 0;
  /// Set if the nodes act after the pass.
  Loop nodes = nullptr;
};

/// Runs an earlier pass and the last one together.
struct FusedLoop {
  Loop loop = nullptr;
  int earlier_pass = 0;
};

struct TileKernel {
  std::vector<PassLoops> passes;
  /// The rows by which a step trails the one before.
  int step_lag = 0;
  /// For each variant. Its loop is null if the variant runs all passes apart.
  std::vector<FusedLoop> fused = {};
  /// For each variant, if the rule has this pass.
  std::vector<Loop> prepare = {};
  Loop sites = nullptr;

  /// The most rows that any pass looks north or south.
  [[nodiscard]] int tallest_reach() const {
    int tallest = 0;
    for (const PassLoops& pass : passes) tallest = std::max({tallest, pass.reach.south, pass.reach.north});
    return tallest;
  }
};

}  // namespace stencilsim::cpu
