#pragma once

#include <vector>

#include "solver/fdtd/monitors/band_filter.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {

struct Resonance {
  double frequency;
  /// The quality factor; infinite where no damping can be measured.
  double q;
  /// The amplitude at the first sample.
  double amplitude;
  /// An estimate of the relative error of the complex frequency.
  double error;
};

/// Finds the resonances of a trace within a band: its waves exp(−2πi·f·n) with f > 0. An amplitude is twice
/// such a wave's, as that of a real trace is. Frequencies are in cycles per sample. Its memory does not grow
/// with the trace.
class ResonanceFit {
 public:
  /// `rounding` is the relative rounding error of the samples.
  ResonanceFit(Interval band, double most_samples, double rounding);

  void add(std::complex<double> sample);
  void serialize(const Archive& archive);

  /// A wide band is fitted in parts. This fits the next few, one on each thread.
  void fit_parts(int threads);
  [[nodiscard]] bool is_fitted() const { return fitted_parts_ >= parts(); }
  /// Fits the parts that are left, and returns all resonances by rising frequency.
  [[nodiscard]] std::vector<Resonance> resonances();

 private:
  /// The length of the record, in samples of the trace.
  [[nodiscard]] double length() const;
  [[nodiscard]] int parts() const;
  [[nodiscard]] std::vector<Resonance> fit_part(int part) const;
  [[nodiscard]] std::vector<Resonance> fit_around(double center, double width) const;

  Interval band_;
  double rounding_;
  /// Holds the trace, and decimates it only if it is very long. The rest of the filtering waits until its
  /// length is known.
  BandFilter record_;
  double peak_ = 0;
  std::int64_t fitted_parts_ = 0;
  /// The resonances of the parts fitted so far.
  std::vector<Resonance> found_;
};

}  // namespace stencilsim::fdtd
