#include "tests/library/formulas.hpp"

namespace stencilsim {
namespace {

struct Tangle {
  static constexpr int constants = 2;
  Margin reach;

  template <class Cell>
  STENCILSIM_INLINE float operator()(const Cell& cell) const {
    const auto [west, east, south, north] = reach;
    const float product =
        cell(-west, north) * cell.constant(0) + cell(east, -south) * cell.constant(1, east, north);
    return product + cell(-west, -south) / (2 + cell(0, 0) * cell(0, 0)) + cell.constant(0, -west, -south) +
           static_cast<float>((cell.x + 3 * cell.y) % 7) / 16;
  }
};

}  // namespace

Stencil<float> tangled_stencil(const Grid& grid, Margin reach, const Sides& sides) {
  return {grid, Tangle{reach}, sides};
}

}  // namespace stencilsim
