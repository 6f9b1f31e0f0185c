#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// Shifts a band down to 0, filters the rest away, and keeps every n-th value. Damped waves stay damped
/// waves. Frequencies are in cycles per sample of the input.
class BandFilter {
 public:
  /// The output has about five samples for each period of the band's width.
  BandFilter(double center, double width);

  void add(std::complex<double> sample);
  void keep(const Archive& archive);

  [[nodiscard]] const std::vector<std::complex<double>>& output() const { return output_; }
  [[nodiscard]] double center() const { return center_; }
  /// Samples of the input for each of the output.
  [[nodiscard]] int decimation() const { return decimation_; }

  /// What it does to the amplitude at its first sample of exp(2πi·frequency·n), where the frequency is
  /// complex.
  [[nodiscard]] std::complex<double> gain(std::complex<double> frequency) const;

 private:
  double center_;
  int decimation_;
  std::vector<double> taps_;
  std::int64_t count_ = 0;
  /// The outputs that have begun and still lack samples.
  std::vector<std::complex<double>> open_;
  std::vector<std::complex<double>> output_;
};

}  // namespace stencilsim::fdtd
