// The modes of a 1D cross-section, as the grid's own equations have them.
#pragma once

#include <vector>

namespace stencilsim::fdtd {

/// Σ_neighbours link·(u_neighbour − u) + potential·u = K²·weight·u, for the main component u.
struct CrossSection {
  /// Between point i − 1 and point i. The first and the last lead to where u is 0; on a ring they are one.
  std::vector<double> links;
  std::vector<double> potentials;
  /// A point with a weight of 0 is held at 0.
  std::vector<double> weights;
  bool is_ring = false;
};

struct Mode {
  double wavenumber_squared;
  /// Positive at its first lobe.
  std::vector<double> profile;
};

/// By falling K², the modes nearest to `top`: at least `count`, if there are so many. No mode of a dielectric
/// guide lies above that.
std::vector<Mode> solve_modes(const CrossSection& section, double top, int count);

}  // namespace stencilsim::fdtd
