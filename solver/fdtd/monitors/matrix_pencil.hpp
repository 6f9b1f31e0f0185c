#pragma once

#include <complex>
#include <span>
#include <vector>

namespace stencilsim::fdtd {

/// amplitude·exp(2πi·frequency·n). A damped one has a positive imaginary part.
struct DampedWave {
  std::complex<double> frequency;
  std::complex<double> amplitude;
};

/// Writes samples as a sum of damped waves (Hua and Sarkar, 1990). What is weaker than `noise` is left out.
std::vector<DampedWave> fit_damped_waves(std::span<const std::complex<double>> samples, double noise);

}  // namespace stencilsim::fdtd
