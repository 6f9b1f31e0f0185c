// A complex field's real and imaginary parts may lie side by side in one grid, each within a margin that
// continues it into the neighbouring periods. Every few steps, the margins are refilled with copies of all
// states, turned by a Bloch phase.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/core/turned_stretch.hpp"

namespace stencilsim {

/// Successive cells of a stored row in the real part's margin, and the cells that they copy.
struct TurnedRun {
  int x;
  int y;
  int from_x;
  int from_y;
  int count;
  double cosine;
  double sine;
  /// Whether it sets the real part, and the imaginary part.
  std::array<bool, 2> sets{true, true};
};

struct TurnedCopies {
  /// The steps from one refill to the next.
  int interval;
  /// The distance along x from the real part to the imaginary part.
  int pitch;
  std::vector<TurnedRun> runs;
};

/// Cuts runs into stretches, for each layer of each state and for the nodes.
class StretchCutter {
 public:
  /// No stretch will be longer than `longest`.
  StretchCutter(const Grid& grid, std::span<const FieldSpec> fields, int pitch, int longest);

  void add(const TurnedRun& run, std::vector<TurnedStretch>& stretches) const;

 private:
  struct State {
    int field;
    FieldShape shape;
    /// The host's copy of the layout's table of blocks, if it has one.
    std::vector<std::int32_t> blocks;
  };

  void add_cells(const State& state, const TurnedRun& run, std::vector<TurnedStretch>& stretches) const;
  void add_nodes(const State& state, const TurnedRun& run, std::vector<TurnedStretch>& stretches) const;

  int pitch_;
  int longest_;
  std::vector<State> states_;
};

}  // namespace stencilsim
