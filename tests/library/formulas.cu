#include "tests/library/formulas.hpp"

namespace stencilsim {
namespace {

struct Tangle {
  static constexpr int constants = 2;
  Margin reach;

  template <class Cell>
  STENCILSIM_INLINE float operator()(const Cell& cell) const {
    const float product =
        cell(-reach.west, reach.north, reach.above) * cell.constant(0) +
        cell(reach.east, -reach.south) * cell.constant(1, reach.east, reach.north, -reach.below);
    return product + cell(-reach.west, -reach.south, -reach.below) / (2 + cell(0, 0) * cell(0, 0)) +
           cell.constant(0, -reach.west, -reach.south, reach.above) +
           static_cast<float>((cell.x + 3 * cell.y + 5 * cell.z) % 7) / 16;
  }
};

}  // namespace

Stencil<float> tangled_stencil(const Grid& grid, Margin reach, const Sides& sides) {
  return {grid, Tangle{reach}, sides};
}

}  // namespace stencilsim
