// Passes a waveform through many linear filters that are known by their gains at each frequency. They need
// not be causal, since the waveform is known ahead.
//
// The outputs are sampled only as often as the band needs. A spline joins the samples, and the same spline
// weights the waveform before it is sampled; the gains make up for both.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solver/fdtd/sources/lane_transform.hpp"
#include "solver/fdtd/sources/waveform.hpp"

namespace stencilsim::fdtd {

/// Each gain is the product of two out of a few factors.
struct Filters {
  int factor_count;
  /// Fills in the factors at a frequency. They start as 0. Several threads may call it.
  std::function<void(double frequency, std::span<std::complex<double>> factors)> factors;
  /// The indices of each filter's two factors.
  std::vector<std::array<int, 2>> products;
};

/// Goes from 0 up to 1 as x does, so smoothly that it has next to no far spectrum.
double smooth_rise(double x);

class FilterBank {
 public:
  /// A stretch of samples that is transformed as a whole. Outputs that leave it come back at its other end.
  struct Frame {
    std::int64_t first;
    /// A power of 2.
    int size;
    /// The factor on the waveform at each sample, which is counted from the first.
    std::function<double(int)> window;
  };
  /// Rows of samples, with a column for each filter.
  struct Table {
    std::size_t pitch = 0;
    std::vector<float> values;
    /// The largest input in the frame.
    double peak = 0;
  };

  FilterBank(const Waveform& waveform, Filters filters, const Space& space);

  [[nodiscard]] const Filters& filters() const { return filters_; }
  /// The time between samples. Sample 0 lies at the time 0.
  [[nodiscard]] double interval() const { return stride_ * time_step_; }

  /// Tabulates `rows` samples from `first` on, for some of the filters.
  void tabulate(const Frame& frame, std::int64_t first, int rows,
                std::span<const std::array<int, 2>> products, Table& table) const;

  /// The first of the samples that make up the outputs in a step, and the weights of them all.
  [[nodiscard]] std::int64_t first_sample(std::int64_t step) const;
  [[nodiscard]] std::array<float, blended_rows> weights(std::int64_t step) const;

 private:
  /// The input at the frequency (bin + ½)/(the frame's duration). The ½ avoids the frequency 0, at which
  /// conductors have no permittivity.
  struct Line {
    int bin;
    std::complex<float> amplitude;
  };

  [[nodiscard]] double input(std::int64_t sample) const;
  /// The lines that matter, for an input whose peak is scaled to 1.
  [[nodiscard]] std::vector<Line> spectrum(const Frame& frame, double& peak) const;
  /// The steps by which the spline of the last sample that counts in a step has begun.
  [[nodiscard]] std::int64_t spline_phase(std::int64_t step) const;
  [[nodiscard]] int spline_center() const { return blended_rows / 2 * (stride_ - 1); }

  std::function<double(double)> waveform_;
  Filters filters_;
  double time_step_;
  int threads_;
  /// The steps from one sample to the next.
  int stride_;
  /// The discrete B-spline, at each step. Its sum is 1.
  std::vector<double> spline_;
};

}  // namespace stencilsim::fdtd
