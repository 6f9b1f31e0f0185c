#pragma once

#include <complex>
#include <span>
#include <vector>

namespace stencilsim::fdtd {

/// Real signals of which a weighted sum has any given spectrum at some frequencies. They are a cosine and a
/// sine of each frequency under one sin⁴ window, made orthonormal, so that no large weights cancel.
class AdjointPulse {
 public:
  /// For each place, the wanted Σ signal·exp(iω·(step − centre)) at each frequency.
  using Spectra = std::vector<std::vector<std::complex<double>>>;

  /// The shortest pulse from `least_steps` on that gives these spectra without a strong signal at other
  /// frequencies. `turns` are the frequencies in radians per step. The spectra have the norm 1 at each.
  static AdjointPulse fitting(const std::vector<double>& turns, const Spectra& spectra, double least_steps);

  /// The pulse is on from step 0 to twice this.
  [[nodiscard]] std::int64_t centre() const { return centre_; }
  [[nodiscard]] int signal_count() const { return 2 * static_cast<int>(turns_.size()); }
  [[nodiscard]] double window_at(double step) const;
  void signals_at(std::int64_t step, std::span<double> signals) const;
  /// The weight of each signal in a sum that has this spectrum.
  [[nodiscard]] std::vector<double> weights_for(std::span<const std::complex<double>> spectrum) const;

 private:
  AdjointPulse(std::vector<double> turns, std::int64_t centre);

  /// Turns values for the cosines and then for the sines into those for the orthonormal signals.
  void orthonormalize(std::span<double> values) const;

  std::vector<double> turns_;
  std::int64_t centre_;
  /// The window's sum, over 2.
  double weight_ = 0;
  /// For the cosines and for the sines, which are orthogonal to each other: the Cholesky factor of their
  /// products under the window, by row.
  std::array<std::vector<std::vector<double>>, 2> factors_;
};

}  // namespace stencilsim::fdtd
