// A complex field's real and imaginary parts lie side by side in one grid, each within a margin that
// continues it into the neighbouring periods.
#pragma once

#include "kernels/core/grid.hpp"

namespace stencilsim::rules {

/// A cell in the margin of the real part: it holds another cell's value, turned by an angle. Rows are stored
/// ones.
struct MarginCell {
  int x;
  int y;
  int from_x;
  int from_y;
  double cosine;
  double sine;
};

/// Does so for all states at once. Its x and y count the cells, in portions.
template <class Real>
struct RefillMargins {
  static constexpr int portion = 256;
  static constexpr int most_states = 12;

  struct State {
    Real* data;
    FieldShape shape;
  };

  const MarginCell* cells;
  std::int64_t cell_count;
  /// Along x, from the real part to the imaginary.
  int pitch;
  int state_count = 0;
  State states[most_states] = {};

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const std::int64_t number = std::int64_t{y} * portion + x;
    if (number >= cell_count) return;
    const MarginCell cell = cells[number];
    for (int s = 0; s < state_count; ++s) refill(states[s], cell);
  }

  STENCILSIM_INLINE void refill(const State& state, const MarginCell& cell) const {
    const std::int64_t to_re = state.shape.layout.index(cell.x, cell.y);
    const std::int64_t to_im = state.shape.layout.index(cell.x + pitch, cell.y);
    const std::int64_t from_re = state.shape.layout.index(cell.from_x, cell.from_y);
    const std::int64_t from_im = state.shape.layout.index(cell.from_x + pitch, cell.from_y);
    for (int layer = 0; layer < state.shape.layers; ++layer) {
      Real* values = state.data + layer * state.shape.layer_size;
      const double re = values[from_re];
      const double im = values[from_im];
      if (state.shape.layout.stores(to_re))
        values[to_re] = static_cast<Real>(cell.cosine * re - cell.sine * im);
      if (state.shape.layout.stores(to_im))
        values[to_im] = static_cast<Real>(cell.sine * re + cell.cosine * im);
    }
  }
};

}  // namespace stencilsim::rules
