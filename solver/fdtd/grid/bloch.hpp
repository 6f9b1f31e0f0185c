// The `bloch` key: from one period to the next, fields turn by a phase.
#pragma once

#include <array>
#include <complex>

#include "solver/geometry/mesh.hpp"

namespace stencilsim::fdtd {

/// How many periods along x and y something lies from the grid.
using Periods = std::array<int, 2>;

struct Bloch {
  /// `wave_vector` is in cycles per length, and `cycles` in cycles per period.
  Point wave_vector = {};
  Point cycles = {};

  [[nodiscard]] bool is_complex() const { return wave_vector != Point{}; }
  /// The ratio of the field so many periods away to the field on the grid.
  [[nodiscard]] std::complex<double> phase(Periods away) const;
};

schema::Key bloch_key();

/// Throws an InputError about `key` if the grid cannot have this wave vector.
Bloch make_bloch(Point wave_vector, const Mesh& mesh, const Value& key);
Bloch read_bloch(const Value& bloch, const Mesh& mesh);

}  // namespace stencilsim::fdtd
