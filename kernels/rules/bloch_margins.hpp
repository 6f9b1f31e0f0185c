// A complex field's real and imaginary parts lie side by side in one grid, each within a margin that
// continues it into the neighbouring periods.
#pragma once

#include "kernels/core/grid.hpp"

namespace stencilsim::rules {

/// A cell in the margin of the real part. It holds another cell's value, turned by the Bloch phase. `y` and
/// `from_y` count the rows that this rank stores.
struct MarginCell {
  int x;
  int y;
  int from_x;
  int from_y;
  double cosine;
  double sine;
};

/// A map that refills the margin cells of all states at once. Its point (x, y) is cell y·portion + x.
template <class Real>
struct RefillMargins {
  static constexpr int portion = 256;
  static constexpr int most_states = 16;

  struct State {
    Real* data;
    FieldShape shape;
  };
  struct Turned {
    Real re;
    Real im;
  };

  const MarginCell* cells;
  std::int64_t cell_count;
  /// The distance along x from the real part to the imaginary part.
  int pitch;
  NodeView nodes;
  Real* node_states = nullptr;
  int state_count = 0;
  State states[most_states] = {};

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const std::int64_t number = std::int64_t{y} * portion + x;
    if (number >= cell_count) return;
    const MarginCell cell = cells[number];
    for (int s = 0; s < state_count; ++s) refill(states[s], cell);
    if (nodes.at(cell.x, cell.y) != nullptr) refill_node(cell);
  }

  STENCILSIM_INLINE void refill(const State& state, const MarginCell& cell) const {
    const std::int64_t to_re = state.shape.layout.index(cell.x, cell.y);
    const std::int64_t to_im = state.shape.layout.index(cell.x + pitch, cell.y);
    const std::int64_t from_re = state.shape.layout.index(cell.from_x, cell.from_y);
    const std::int64_t from_im = state.shape.layout.index(cell.from_x + pitch, cell.from_y);
    for (int layer = 0; layer < state.shape.layers; ++layer) {
      Real* values = state.data + layer * state.shape.layer_size;
      const Turned turned = turn(cell, values[from_re], values[from_im]);
      if (state.shape.layout.stores(to_re)) values[to_re] = turned.re;
      if (state.shape.layout.stores(to_im)) values[to_im] = turned.im;
    }
  }

  STENCILSIM_INLINE void refill_node(const MarginCell& cell) const {
    const auto states_at = [&](int x, int y) { return node_states + nodes.at(x, y)->first_state; };
    Real* const to_re = states_at(cell.x, cell.y);
    Real* const to_im = states_at(cell.x + pitch, cell.y);
    const Real* const from_re = states_at(cell.from_x, cell.from_y);
    const Real* const from_im = states_at(cell.from_x + pitch, cell.from_y);
    for (int i = 0, count = nodes.at(cell.x, cell.y)->state_count; i < count; ++i) {
      const Turned turned = turn(cell, from_re[i], from_im[i]);
      to_re[i] = turned.re;
      to_im[i] = turned.im;
    }
  }

  STENCILSIM_INLINE static Turned turn(const MarginCell& cell, double re, double im) {
    return {static_cast<Real>(cell.cosine * re - cell.sine * im),
            static_cast<Real>(cell.sine * re + cell.cosine * im)};
  }
};

}  // namespace stencilsim::rules
