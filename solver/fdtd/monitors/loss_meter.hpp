#pragma once

#include <optional>
#include <vector>

#include "solver/fdtd/monitors/loss_region.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"

namespace stencilsim::fdtd {

/// Measures the power that the time steps take out of the field in a region. It is the very power that a flux
/// box around the region finds to be missing.
class LossMeter {
 public:
  /// Adds the region's DFT requests to a run.
  LossMeter(LossRegion region, const Spectrum& spectrum, Setup& setup);

  [[nodiscard]] std::vector<int> requests() const;
  /// The time-averaged power per length along z: by frequency, and then for each of these materials.
  [[nodiscard]] std::vector<std::vector<double>> powers(const std::vector<Label>& labels,
                                                        const Spectrum& spectrum, WaveModel& model) const;

 private:
  class Tally;

  void tally_runs(const Spectrum& spectrum, std::size_t f, std::complex<double> source_sum, WaveModel& model,
                  Tally& tally) const;
  /// The current densities that the sources feed into the nodes' edges: by frequency, and then by edge.
  [[nodiscard]] std::vector<std::vector<std::complex<double>>> fed_currents(const Spectrum& spectrum,
                                                                            const WaveModel& model) const;

  LossRegion region_;
  /// The map of E that covers the runs.
  std::optional<int> map_;
  /// The four edges of each node, and the request for the curl of H at them.
  std::vector<YeePoint> edges_;
  std::optional<int> curls_;
};

}  // namespace stencilsim::fdtd
