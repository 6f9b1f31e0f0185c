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
  /// The cutoff is in cycles per sample of the output, and the length in such samples.
  struct Shape {
    double cutoff;
    int length;
  };
  /// A filter that is flat up to the band's edge, a tenth of the output's rate, and passes nothing from a
  /// little over half that rate.
  static constexpr Shape flat{0.32, 20};
  /// A filter that droops within the band, but lets in fewer other waves and uses up less of the trace.
  static constexpr Shape narrow{0.2, 16};

  /// The output has about five samples for each period of the band's width.
  BandFilter(double center, double width, Shape shape);

  void add(std::complex<double> sample);
  void serialize(const Archive& archive);

  [[nodiscard]] const std::vector<std::complex<double>>& output() const { return output_; }
  [[nodiscard]] double center() const { return center_; }
  /// The number of input samples for each output sample.
  [[nodiscard]] int decimation() const { return decimation_; }

  /// The factor by which the filter changes the first sample of exp(2πi·frequency·n), for a complex
  /// frequency.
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
