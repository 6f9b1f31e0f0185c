// Monitors' results with their derivatives by the DFT sums, from which an adjoint run takes its sources.
#pragma once

#include <complex>
#include <functional>
#include <string>
#include <vector>

namespace stencilsim::fdtd {

class WaveModel;

/// A derivative by the sum of one channel of one of Recording::spectra().
struct Slope {
  int request;
  int channel;
  std::complex<double> weight;
};

/// A complex number that changes by Σ weight·d(sum).
struct Amplitude {
  std::complex<double> value;
  std::vector<Slope> slopes = {};

  /// Σ weight·sum, over the channels of a request.
  static Amplitude of(int request, const std::vector<std::complex<double>>& sums,
                      const std::vector<std::complex<double>>& weights);
};

/// A real number that changes by Re Σ weight·d(sum).
struct Observable {
  double value = 0;
  std::vector<Slope> slopes = {};
};

void add_slopes(const std::vector<Slope>& added, std::complex<double> factor, std::vector<Slope>& slopes);
Amplitude operator/(const Amplitude& top, const Amplitude& bottom);
Observable power_of(const Amplitude& amplitude);
Observable degrees_of(const Amplitude& amplitude);
Observable real_part_of(const Amplitude& amplitude);

/// The columns of a monitor that a design's objective may use.
struct Measurands {
  /// By frequency, and then by column.
  using Table = std::vector<std::vector<Observable>>;

  /// All that it reads. They have the same sampling.
  std::vector<int> requests;
  std::vector<std::string> columns;
  /// Call it once the run is over.
  std::function<Table(WaveModel&)> measure;
  /// Why the monitor cannot serve, if it cannot.
  std::string obstacle = {};
};

}  // namespace stencilsim::fdtd
