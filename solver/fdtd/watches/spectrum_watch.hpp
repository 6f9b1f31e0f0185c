#pragma once

#include <map>
#include <vector>

#include "solver/fdtd/recording/setup.hpp"
#include "solver/fdtd/watches/tail.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// Looks at equal intervals, in steps.
struct Looks {
  std::int64_t last;
  std::int64_t interval;
  int count;

  [[nodiscard]] std::int64_t first() const { return last - (count - 1) * interval; }
  [[nodiscard]] bool has(std::int64_t step) const {
    return step >= first() && step <= last && (last - step) % interval == 0;
  }
};

/// What a spectrum still lacks at one frequency, as fractions of its phasors.
struct Shortfall {
  double frequency = 0;
  /// The source's spectrum at that frequency, as a rough fraction of its peak.
  double excitation = 1;
  /// What the changes that were seen add up to, if they go on as they did.
  double tail = 0;
  /// What is still added in a period. A narrow line adds little, and may hide under what fades faster.
  double drift = 0;
  /// The change in the first interval between looks, and in the last.
  double first_change = 0;
  double last_change = 0;
};

/// Keeps the latest readings of one request's gauges, as phasors for a steady source of amplitude 1.
class SpectrumWatch {
 public:
  /// The sources are off from `quiet_step` on, unless the request is for a sine.
  SpectrumWatch(const SpectrumRequest& request, const Setup& setup, std::int64_t quiet_step);

  [[nodiscard]] bool is_steady() const { return request_.sampling.window.has_value(); }
  /// Whether the request has the steady source's own frequency. Nothing can be said of other frequencies.
  [[nodiscard]] bool has_sine() const { return request_.sampling.sine.has_value(); }
  [[nodiscard]] std::optional<int> incident() const { return request_.gauging.incident; }
  /// The bandwidth that holds the pulse's energy.
  [[nodiscard]] double bandwidth() const { return bandwidth_; }

  void add(std::int64_t step, std::vector<std::complex<double>> sums);
  void forget_if(const std::function<bool(std::int64_t step)>& is_stale);
  [[nodiscard]] bool has(const Looks& looks) const;

  /// The size against which errors are measured, by frequency, at a step that was looked at. `field` is a
  /// typical E in the grid.
  [[nodiscard]] std::vector<double> sizes(std::int64_t step, double field) const;
  /// The shortfall at each frequency that the source excites.
  [[nodiscard]] std::vector<Shortfall> shortfalls(const Looks& looks, const std::vector<double>& sizes) const;

  void serialize(const Archive& archive);

 private:
  /// A row is a frequency, or for a sine a stretch.
  [[nodiscard]] Reading reading(std::int64_t step, std::size_t row) const;
  /// The index of a row's frequency among the request's.
  [[nodiscard]] std::size_t frequency_of(std::size_t row) const;

  const SpectrumRequest& request_;
  /// The DFT of the source's waveform, by row.
  std::vector<std::complex<double>> source_sums_;
  std::vector<double> excitations_;
  double waveform_peak_ = 0;
  double bandwidth_ = 0;
  std::map<std::int64_t, std::vector<std::complex<double>>> readings_;
};

}  // namespace stencilsim::fdtd
