// A permittivity over all frequencies, and means of several.
#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <span>
#include <vector>

#include "solver/fdtd/grid/grid_waves.hpp"

namespace stencilsim::fdtd {

/// Adds strength / (stiffness − iω·friction − ω²·inertia) to the relative permittivity. A Drude pole has no
/// stiffness. The inertia is 0 for a Debye pole, and 1 for any other.
struct Pole {
  double strength;
  double stiffness;
  double friction;
  double inertia;

  [[nodiscard]] std::complex<double> susceptibility(double omega) const {
    const std::complex denominator(stiffness - omega * omega * inertia, -omega * friction);
    return strength / std::norm(denominator) * std::conj(denominator);
  }

  friend auto operator<=>(const Pole&, const Pole&) = default;
};

inline bool has_losses(double conductivity, std::span<const Pole> poles) {
  return conductivity > 0 ||
         std::ranges::any_of(poles, [](const Pole& pole) { return pole.friction > 0 && pole.strength > 0; });
}

/// ε(ω) = epsilon + i·conductivity/(ω·eps0) + the poles, relative to the vacuum's.
struct Permittivity {
  double epsilon = 0;
  double conductivity = 0;
  std::vector<Pole> poles = {};

  /// Adds `share` times a pole. Poles that differ only in strength become one.
  void add(Pole pole, double share) {
    const auto same = std::ranges::find_if(poles, [&](const Pole& other) {
      return other.stiffness == pole.stiffness && other.friction == pole.friction &&
             other.inertia == pole.inertia;
    });
    pole.strength *= share;
    if (same != poles.end()) {
      same->strength += pole.strength;
    } else if (pole.strength > 0) {
      poles.push_back(pole);
    }
  }

  [[nodiscard]] std::complex<double> at(double frequency, double eps0) const {
    const double omega = 2 * std::numbers::pi * frequency;
    std::complex<double> sum(epsilon, conductivity / (omega * eps0));
    for (const Pole& pole : poles) sum += pole.susceptibility(omega);
    return sum;
  }

  /// As the time steps make it. A centred difference turns ω into Ω, and the mean of two steps multiplies a
  /// field by a cosine. A Debye pole takes that mean of all its terms but the friction, and the others of the
  /// friction alone.
  [[nodiscard]] std::complex<double> as_stepped(double frequency, double time_step, double eps0) const {
    const double omega = grid_omega(frequency, time_step);
    const double of_mean = std::cos(std::numbers::pi * frequency * time_step);
    std::complex<double> sum(epsilon, conductivity * of_mean / (omega * eps0));
    for (Pole pole : poles) {
      pole.friction *= pole.inertia > 0 ? of_mean : 1 / of_mean;
      sum += pole.susceptibility(omega);
    }
    return sum;
  }

  friend auto operator<=>(const Permittivity&, const Permittivity&) = default;
};

}  // namespace stencilsim::fdtd
