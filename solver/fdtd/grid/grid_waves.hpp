// The numerical dispersion of the Yee grid. Where the continuum has ω and k, its differences have Ω and K.
#pragma once

#include <cmath>
#include <numbers>

#include "solver/geometry/mesh.hpp"

namespace stencilsim::fdtd {

/// Gives K from k along one axis, or Ω from ω.
inline double differenced(double rate, double spacing) { return 2 / spacing * std::sin(rate * spacing / 2); }

inline double grid_omega(double frequency, double time_step) {
  return differenced(2 * std::numbers::pi * frequency, time_step);
}

/// Whether waves of this |K| travel in every direction: they need about three cells to a wavelength.
inline bool is_carried(double wavenumber, const Mesh& mesh) {
  return wavenumber * std::max(mesh.x().spacing, mesh.y().spacing) < 2;
}

/// The true |k| of the wave with |K| = `wavenumber` that travels along a unit vector. is_carried() must hold.
inline double true_wavenumber(double wavenumber, Point heading, const Mesh& mesh) {
  constexpr int halvings = 50;
  double low = wavenumber;
  double high = wavenumber * std::numbers::pi / 2;
  for (int i = 0; i < halvings; ++i) {
    const double k = (low + high) / 2;
    const double found = std::hypot(differenced(k * heading[0], mesh.x().spacing),
                                    differenced(k * heading[1], mesh.y().spacing));
    (found < wavenumber ? low : high) = k;
  }
  return low;
}

}  // namespace stencilsim::fdtd
