// A permittivity over all frequencies, and means of several.
#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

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

  friend auto operator<=>(const Permittivity&, const Permittivity&) = default;
};

}  // namespace stencilsim::fdtd
