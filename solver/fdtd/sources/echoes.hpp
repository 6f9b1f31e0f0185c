// A wave that leaves its line at a slant. Each point plays the waveform with the delay that gives it its
// phase, so a pulse keeps its direction at other frequencies too.
#pragma once

#include "solver/fdtd/sources/guide.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {

/// A point that has less than this of the peak on its line is left out.
inline constexpr double faint_point = 1e-4;

/// The waveform times a height, delayed by a phase that is not wrapped.
struct Echo {
  double height;
  double phase;
};

/// The incident fields at one of a guide's main points and at its partner.
struct LitPoint {
  int index;
  Echo main;
  /// The partner is the sum of these.
  std::vector<Echo> partner;
};

/// Launches the wave that has these fields, times `factor`. All points wait for as many whole periods as the
/// earliest needs. Returns that time.
double launch_echoes(const Guide& guide, const std::vector<LitPoint>& points, double factor, Source& source);

}  // namespace stencilsim::fdtd
