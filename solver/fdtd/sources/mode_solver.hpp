// The modes of a 1D cross-section, as the grid's own equations have them.
#pragma once

#include <cmath>
#include <complex>
#include <vector>

namespace stencilsim::fdtd {

/// Σ_neighbours link·(u_neighbour − u) + potential·u = K²·weight·u, for the main component u.
struct CrossSection {
  /// Link i joins point i − 1 and point i. The first and the last lead to where u is 0; on a ring they are
  /// one.
  std::vector<double> links;
  std::vector<double> potentials;
  /// A point with a weight of 0 is held at 0.
  std::vector<double> weights;
  /// The factor by which u changes once around a ring; 0 if the section is no ring.
  std::complex<double> ring_phase;
};

struct Mode {
  double wavenumber_squared;
  /// The main field. It is real and positive at its first lobe, and everywhere real unless a ring's phase
  /// forbids it.
  std::vector<std::complex<double>> profile;

  [[nodiscard]] double wavenumber() const { return std::sqrt(wavenumber_squared); }
};

/// Which modes are wanted, by their K².
struct ModeSearch {
  /// The K² near which the search looks. No mode of a dielectric guide lies above it.
  double top;
  double above;
  double below;
  int count;
};

/// Returns up to `search.count` modes, by falling K².
std::vector<Mode> solve_modes(const CrossSection& section, const ModeSearch& search);

}  // namespace stencilsim::fdtd
