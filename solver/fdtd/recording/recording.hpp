// What the monitors ask to have recorded while the fields are stepped.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "kernels/core/signals.hpp"
#include "kernels/core/sites.hpp"
#include "solver/fdtd/recording/gauges.hpp"
#include "solver/fdtd/sources/source.hpp"
#include "solver/fdtd/space/bloch_layout.hpp"

namespace stencilsim::fdtd {

/// A weighted sum of taps, in the rule's units.
using Channel = std::vector<Term>;

/// When and how a running DFT samples the fields.
struct FourierSampling {
  std::vector<double> frequencies;
  /// The steps that are multiples of this are sampled.
  int stride = 1;
  double step = 0;
  /// The times that a window spans, for a steady source. It lasts to the run's end, and leaves the start
  /// out of the sum.
  std::optional<Interval> window = {};
  /// The index of the frequency by which steadiness is judged: the source's own, or else one that it causes.
  std::optional<std::size_t> sine = {};
  /// Whether a source leaves charge behind. Its field lasts for ever, so the sums continue the last sample.
  bool has_static_field = false;
  /// The power of the sine that the window is: 2 for Hann's. A higher one keeps faint harmonics apart from
  /// the pump.
  int window_power = 2;

  /// The window's value; 1 if there is none.
  [[nodiscard]] double weight_at(std::int64_t at_step) const;
  /// Appends weight·exp(iωt) for each frequency.
  void add_turns(std::int64_t at_step, double weight, std::vector<Phasor>& phases) const;
  void add_phases(std::int64_t at_step, std::vector<Phasor>& phases) const {
    add_turns(at_step, weight_at(at_step), phases);
  }
  /// What a constant of 1 adds to the sum at a frequency, over all samples after this step.
  [[nodiscard]] std::complex<double> sum_after(std::int64_t last_step, std::size_t frequency) const;
  /// The same sampling, at the frequencies at which a waveform scales the results.
  [[nodiscard]] FourierSampling for_scaling_by(const Waveform& waveform) const;
  /// The DFT of a source's waveform up to a step, by which the result at each frequency is scaled.
  [[nodiscard]] std::vector<std::complex<double>> sums_of(const Source& source, std::int64_t last_step) const;
  /// The DFT of what some of a source's feeds carry, with the phase of the step in which they act: by
  /// frequency, and then by feed.
  [[nodiscard]] std::vector<std::vector<std::complex<double>>> sums_of(std::span<const Feed> feeds,
                                                                       const Source& source,
                                                                       std::int64_t last_step) const;
  /// The samplings that judge a sine, at its frequency alone: the whole window, and then three shorter ones
  /// from early to late.
  [[nodiscard]] std::vector<FourierSampling> stretches() const;
};

/// Asks for a running DFT: of channels, or of components at the main points of a window.
struct SpectrumRequest {
  FourierSampling sampling;
  Gauging gauging;
  std::vector<Channel> channels = {};
  std::vector<const Component*> components = {};
  Window window = {};
  /// 2 if the fields are complex. The imaginary parts of all its values then follow the real ones.
  int parts = 1;
  /// Whether a map takes each component at its own points, and does not interpolate it to the main ones.
  bool is_staggered = false;

  [[nodiscard]] bool is_map() const { return !components.empty(); }
  /// The part of the request in these rows. It has no gauges, since their indices refer to the whole.
  [[nodiscard]] SpectrumRequest within(Rows rows) const {
    return {sampling, {}, channels, components, window.within(rows), parts, is_staggered};
  }
  [[nodiscard]] std::int64_t size() const {
    return std::ssize(channels) + parts * std::ssize(components) * window.points.cells();
  }
};

class Recording {
 public:
  /// The channel that gives the real part of a component.
  Channel channel_at(const Component& component, Point position, const YeeGrid& grid);
  Channel channel_at(const YeePoint& point, const YeeGrid& grid);
  /// The channel for the imaginary part that goes with `real_part`. It is empty, and so 0, unless the fields
  /// are complex.
  Channel imaginary_part(const Channel& real_part, const YeeGrid& grid);

  /// Has a channel brought to the host at every step, and returns its index.
  int trace(Channel channel);
  /// Adds a request, with its imaginary parts if the fields are complex, and returns its index.
  int add_spectrum(SpectrumRequest request, const YeeGrid& grid);
  /// Notes that the results of `request` are fractions of the wave in `incident`, at the same frequencies.
  void set_incident(int request, int incident) { spectra_[request].gauging.incident = incident; }

  /// Empties all other requests, which keep their indices, and drops the traces.
  void keep_only(const std::vector<int>& requests);

  [[nodiscard]] const std::vector<Site>& taps() const { return taps_; }
  [[nodiscard]] const std::vector<Channel>& traces() const { return traces_; }
  [[nodiscard]] const std::vector<SpectrumRequest>& spectra() const { return spectra_; }

 private:
  /// The column that records a stored cell.
  int tap(int field, int x, int y);

  std::vector<Site> taps_;
  std::map<std::tuple<int, int, int>, int> tap_columns_;
  std::vector<Channel> traces_;
  std::vector<SpectrumRequest> spectra_;
};

}  // namespace stencilsim::fdtd
