#pragma once

#include <cmath>
#include <functional>

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// A spectrum is mostly rounding error where a source has less than this of its peak.
inline constexpr double weak_excitation = 1e-3;

struct Waveform {
  /// The waveform w(t), which is 0 before it starts.
  std::function<double(double)> value;
  double frequency = 0;
  /// The highest frequency that carries a real part of the energy.
  double top_frequency = 0;
  /// Above this frequency there is next to nothing, so fields may be sampled more rarely than at every step.
  double band_limit = HUGE_VAL;
  double start = 0;
  /// The time after which the waveform is off.
  double end = HUGE_VAL;
  /// True for a sine.
  bool is_steady = false;
  /// How long a sine takes to reach its amplitude.
  double fade_in = 0;
  /// The part of its `delay` that makes room for a file's negative times.
  double lead = 0;
  /// Whether its file has more than noise before the run begins.
  bool lacks_early_samples = false;

  /// The spectrum at a frequency, as a rough fraction of its peak.
  [[nodiscard]] double excitation(double at, const Clock& clock) const;
  /// The frequency at which it scales a result: a sine's own, or else the result's.
  [[nodiscard]] double scaling_frequency(double of_result) const;
  void delay_by(double delay);
};

schema::Key waveform_key();

Waveform read_waveform(const Value& waveform, const Space& space);

/// The band that a waveform covers, if any. This needs no clock, only the time in which light crosses a cell.
std::optional<Band> read_waveform_band(const Value& waveform, const Vacuum& vacuum, double cell_time);

}  // namespace stencilsim::fdtd
