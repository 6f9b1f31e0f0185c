#include "solver/fdtd/grid/bloch.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {

std::complex<double> Bloch::phase(Periods away) const {
  const auto [cosine, sine] = direction(360 * std::fmod(cycles[0] * away[0] + cycles[1] * away[1], 1));
  return {cosine, sine};
}

schema::Key bloch_key() {
  using namespace schema;
  return optional("bloch", pair(number(dimension::length.to_the(-1))),
                  "The Bloch wave vector [KX, KY] in cycles per length: across a period L, fields gain the "
                  "phase 2 pi K L.");
}

Bloch make_bloch(Point wave_vector, const Mesh& mesh, const Value& key) {
  constexpr double most_cycles = 1e9;
  // The real and the imaginary part of a field lie side by side, each with its margins.
  constexpr int longest_axis = longest_side / 4;
  Bloch made{wave_vector};
  for (int a = 0; a < 2; ++a) {
    const Axis& axis = mesh.axes[a];
    made.cycles[a] = made.wave_vector[a] * axis.length();
    if (made.wave_vector[a] != 0 && !axis.periodic)
      key.part(a).fail(
          fmt::format("must be 0, since the boundary along {} is not periodic", a == 0 ? 'x' : 'y'));
    if (std::abs(made.cycles[a]) > most_cycles)
      key.part(a).fail("makes more than a billion cycles in a period");
    if (made.is_complex() && axis.cells > longest_axis)
      key.fail(fmt::format("needs a grid of at most {} cells along an axis", longest_axis));
  }
  return made;
}

Bloch read_bloch(const Value& bloch, const Mesh& mesh) {
  return bloch ? make_bloch(bloch.pair(), mesh, bloch) : Bloch{};
}

}  // namespace stencilsim::fdtd
