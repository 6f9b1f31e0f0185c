#pragma once

#include <complex>
#include <span>
#include <vector>

namespace stencilsim::fdtd {

/// The wave amplitude·exp(2πi·frequency·n). A damped wave's frequency has a positive imaginary part.
struct DampedWave {
  std::complex<double> frequency;
  std::complex<double> amplitude;
};

/// The frequencies of the damped waves that add up to the samples, by the matrix pencil method (Hua and
/// Sarkar, 1990). What is weaker than `noise` is left out.
std::vector<std::complex<double>> find_frequencies(std::span<const std::complex<double>> samples,
                                                   double noise);

std::vector<DampedWave> fit_amplitudes(std::span<const std::complex<double>> samples,
                                       std::span<const std::complex<double>> frequencies);

}  // namespace stencilsim::fdtd
