// How the CPML is graded. Lengths are in cells, and times in the time that the fastest wave takes to cross
// one.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "kernels/rules/yee.hpp"

namespace stencilsim::fdtd {

/// The CPML at one depth, where it stretches its axis by s = κ + σ/(α − iω).
struct Stratum {
  double sigma = 0;
  double kappa = 1;
  double alpha = 0;
  /// The rate of a true loss, on the component that points along the axis.
  double loss = 0;

  [[nodiscard]] std::complex<double> stretch(double omega) const {
    return kappa + sigma / (alpha * alpha + omega * omega) * std::complex(alpha, omega);
  }
  /// The update coefficients by the trapezoidal rule, at the CFL number `courant`. They leave out `loss`.
  [[nodiscard]] rules::EdgePoint<double> stepped(double courant) const;
};

/// A stratum every half cell, from a point of the main field to the wall, which holds that field at 0.
using Profile = std::vector<Stratum>;

/// The classic cubic grading of σ, at a depth from 0 to 1. Ten cells of it reflect about −88 dB at any
/// frequency, but amplify some evanescent waves.
Stratum quiet_stratum(double depth, double courant);

/// What a passive profile disturbs least.
enum class Aim : std::uint8_t { waves, near_fields };

/// A profile that gives no energy to any wave, and reflects least around the angular frequency `omega`. A
/// `strength` above 1 multiplies σ, for grazing waves.
Profile passive_profile(int half_cells, double omega, double courant, Aim aim, double strength = 1);

/// A profile whose stretch departs from 1 by this many times as much.
Profile strengthened(Profile profile, double strength);

}  // namespace stencilsim::fdtd
