#pragma once

#include <cmath>
#include <functional>

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// A spectrum is mostly rounding error where a source has less than this of its peak.
inline constexpr double weak_excitation = 1e-3;

struct Waveform {
  /// w(t). It is 0 before it starts.
  std::function<double(double)> value;
  double frequency = 0;
  /// The highest that carries a real part of its energy.
  double top_frequency = 0;
  /// Above this it has next to nothing, so that fields may be sampled more rarely than at every step.
  double band_limit = HUGE_VAL;
  double start = 0;
  /// After this it is off.
  double end = HUGE_VAL;
  /// A sine.
  bool is_steady = false;
  /// How long a sine takes to reach its amplitude.
  double fade_in = 0;

  /// Its spectrum at a frequency, over about that spectrum's peak.
  [[nodiscard]] double excitation(double at, const Clock& clock) const;
};

schema::Key waveform_key();

Waveform read_waveform(const Value& waveform, const Space& space);

/// What a waveform covers, if anything. It needs no clock, only the time in which light crosses a cell.
std::optional<Band> read_waveform_band(const Value& waveform, const Vacuum& vacuum, double cell_time);

}  // namespace stencilsim::fdtd
