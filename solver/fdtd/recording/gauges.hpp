// A monitor's DFT sums are too many to fetch at every check for convergence, so a few weighted sums of them,
// the gauges, stand in.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace stencilsim::fdtd {

struct GaugeTerm {
  /// The index of a request's channel. In a map it counts through the points of one component after another.
  std::int64_t index;
  std::complex<double> weight;
};
using Gauge = std::vector<GaugeTerm>;

/// How the convergence of a request is judged.
struct Gauging {
  std::vector<Gauge> gauges;
  /// The index of the source by whose spectrum the results are divided.
  std::size_t source = 0;
  /// The request that has the incident wave, if the results are fractions of that.
  std::optional<int> incident = {};
  /// The size against which an error is measured, for a monitor that reports only a part of its one gauge's
  /// phasor.
  std::function<double(std::size_t frequency, std::complex<double> phasor)> size = {};
  /// How many times more exact than usual `time.decay` has to leave the phasors, if the result is a small
  /// difference of them.
  double leverage = 1;
};

/// Adds gauges up into a few, with random signs. That keeps the length of their readings, and of any change
/// in them, to within some tens of per cent (a count sketch).
std::vector<Gauge> folded(const std::vector<Gauge>& gauges, std::size_t frequencies);

}  // namespace stencilsim::fdtd
