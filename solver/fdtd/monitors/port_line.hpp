// Splits the fields on a line into the waves that cross it either way.
#pragma once

#include <complex>
#include <vector>

#include "solver/fdtd/monitors/spectrum.hpp"
#include "solver/fdtd/sources/guide.hpp"

namespace stencilsim::fdtd {

/// Each is the root of its power, with the phase of its main field. Both are 0 if the order does not
/// propagate.
struct PortWaves {
  std::complex<double> forward;
  std::complex<double> backward;
};

class PortLine {
 public:
  /// Asks the run for its Fourier sums.
  PortLine(const Value& port, std::vector<int> orders, const Spectrum& spectrum, Setup& setup);

  [[nodiscard]] int axis() const { return section_.normal; }
  /// Its place in Recording::spectra().
  [[nodiscard]] int request() const { return request_; }
  [[nodiscard]] Guide guide(const Space& space, double frequency) const;
  /// Whether its orders are plane waves, and not guided modes.
  [[nodiscard]] bool has_plane_waves() const { return has_plane_waves_; }
  /// For each order, its mode if it propagates.
  [[nodiscard]] std::vector<std::optional<Mode>> modes(const Guide& guide) const;

  /// By frequency, then by order.
  [[nodiscard]] std::vector<std::vector<PortWaves>> waves(const Spectrum& spectrum, WaveModel& model) const;

 private:
  [[nodiscard]] std::vector<Gauge> gauges(const Spectrum& spectrum, const Space& space) const;

  Section section_;
  std::vector<int> orders_;
  bool has_plane_waves_;
  int request_;
};

}  // namespace stencilsim::fdtd
