// Splits the fields on a line into the waves that cross it either way.
#pragma once

#include <complex>
#include <vector>

#include "solver/fdtd/monitors/spectrum.hpp"
#include "solver/fdtd/sources/guide.hpp"

namespace stencilsim::fdtd {

/// Each amplitude is the root of the wave's power, with the phase of its main field. Both are 0 if the order
/// does not propagate.
struct PortWaves {
  std::complex<double> forward;
  std::complex<double> backward;
};

/// A mode's waves in the phasors at the guide's points().
PortWaves split_into_waves(const Guide& guide, const Mode& mode,
                           const std::vector<std::complex<double>>& phasors);

/// Reads one order, or a list of them.
std::vector<int> read_orders(const Value& list);

/// Warns if a line has no mode of these orders at either end of its band, or is too short for one.
void check_guided_modes(const Value& keys, const std::array<Guide, 2>& at_ends,
                        const std::vector<int>& orders, KnownModes& known, Diagnostics& diagnostics);

class PortLine {
 public:
  /// Adds the line's DFT request to the run.
  PortLine(const Value& port, std::vector<int> orders, const Spectrum& spectrum, Study& study);

  [[nodiscard]] int axis() const { return section_.normal; }
  /// The index of the line's request in Recording::spectra().
  [[nodiscard]] int request() const { return request_; }
  [[nodiscard]] Guide guide(const Space& space, double frequency) const;
  /// Whether the orders are plane waves, and not guided modes.
  [[nodiscard]] bool has_plane_waves() const { return has_plane_waves_; }
  /// The mode of each order, if that order propagates.
  [[nodiscard]] std::vector<std::optional<Mode>> modes(const Guide& guide) const;

  /// The waves, indexed by frequency and then by order.
  [[nodiscard]] std::vector<std::vector<PortWaves>> waves(const Spectrum& spectrum, WaveModel& model) const;
  /// The forward and the backward wave of the first order with their slopes, by frequency.
  [[nodiscard]] std::vector<std::array<Amplitude, 2>> amplitudes(const Spectrum& spectrum,
                                                                 WaveModel& model) const;

 private:
  [[nodiscard]] std::vector<Gauge> gauges(const Spectrum& spectrum, const Space& space) const;

  std::shared_ptr<KnownModes> known_modes_;
  Section section_;
  std::vector<int> orders_;
  bool has_plane_waves_;
  double slope_ = 0;
  int request_;
};

}  // namespace stencilsim::fdtd
