// What all DFT monitors share: their sampling, their scale and their warnings.
#pragma once

#include <complex>
#include <vector>

#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/stepping/study.hpp"

namespace stencilsim::fdtd {

/// The weight that makes the sums of all components comparable in a gauge.
inline double gauge_weight(const Component& component, const Space& space) {
  return space.scale_of(component) * space.as_electric(component);
}

/// The steps between DFT samples: many, to be cheap, but so few that nothing that the sources excite aliases
/// to `top`.
int dft_stride(double top, const Setup& setup);

/// The request for a map. The convergence of a large one is judged by points that are scattered evenly over
/// it.
SpectrumRequest map_request(const FourierSampling& sampling, std::size_t source,
                            const std::vector<const Component*>& components, const Window& window,
                            const Space& space);

/// Reads a monitor's frequencies, which the time step must hold, and tells the study of them.
Frequencies read_monitor_frequencies(const Value& monitor, Study& study);

class Spectrum {
 public:
  /// Results are scaled as if the source with the index `source` were a steady wave.
  Spectrum(const Value& monitor, Study& study, Diagnostics& diagnostics, std::size_t source = 0);

  [[nodiscard]] const Frequencies& frequencies() const { return frequencies_; }
  [[nodiscard]] std::size_t size() const { return frequencies_.values.size(); }
  /// The same, at the frequencies at which a waveform scales the results.
  [[nodiscard]] Spectrum for_scaling_by(const Waveform& waveform) const;
  /// Throws InputError at `key` if some frequency has a wave, but none from the source itself.
  void require_incident_waves(const Value& key, const Setup& setup) const;
  /// A request that still lacks its channels or its window. The gauges read what the monitor's results are
  /// made of.
  [[nodiscard]] SpectrumRequest request(const std::vector<Gauge>& gauges) const;
  /// See map_request().
  [[nodiscard]] SpectrumRequest request(const std::vector<const Component*>& components, const Window& window,
                                        const Space& space) const;

  /// The DFT of the source's waveform over a finished run, by frequency.
  [[nodiscard]] std::vector<std::complex<double>> source_sums(const WaveModel& model) const;
  /// The factor from a component's DFT sum to its phasor.
  [[nodiscard]] std::complex<double> factor(const Component& component, std::size_t frequency,
                                            std::complex<double> source_sum, const Space& space) const;
  /// The phasor of a request whose one channel is of this component, by frequency.
  [[nodiscard]] std::vector<Amplitude> phasors(int request, const Component& component,
                                               WaveModel& model) const;
  /// The phasors of the current densities that some of a source's feeds carry: by frequency, and then by
  /// feed.
  [[nodiscard]] std::vector<std::vector<std::complex<double>>> currents(std::span<const Feed> feeds,
                                                                        const Source& source,
                                                                        const WaveModel& model) const;

  /// Starts a monitor's findings, with a warning if the run ended too soon for one of these requests. `run`
  /// is what the warning calls that run.
  [[nodiscard]] Findings begin_findings(const WaveModel& model, const std::vector<int>& requests,
                                        std::string_view run = "the run") const;

 private:
  Value monitor_;
  std::size_t source_;
  Frequencies frequencies_;
  FourierSampling sampling_;
};

}  // namespace stencilsim::fdtd
