// Fits Drude and Lorentz poles to measured permittivities. No strength or damping can become negative, so
// every fit is passive and stable, however poor the data.
#pragma once

#include <complex>
#include <vector>

#include "solver/fdtd/materials/material.hpp"

namespace stencilsim::fdtd {

/// The error that a fit is to stay within.
inline constexpr double fit_tolerance = 0.01;

struct Measurement {
  double frequency;
  /// The complex index n + ik.
  std::complex<double> index;
};

struct PoleFit {
  /// The permittivity at infinite frequency; at least 1.
  double epsilon = 1;
  std::vector<Pole> poles = {};
  /// The largest error over the measurements, relative to |ε|.
  double error = 0;
};

/// Fits as few poles as will do to two or more measurements, which must be sorted by rising frequency.
PoleFit fit_poles(const std::vector<Measurement>& measurements);

}  // namespace stencilsim::fdtd
