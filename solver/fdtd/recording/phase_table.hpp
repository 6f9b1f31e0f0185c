#pragma once

#include <cstdint>
#include <vector>

#include "solver/fdtd/recording/recording.hpp"

namespace stencilsim::fdtd {

/// Gives what FourierSampling::add_phases() does for each sample, but with a product in place of most sines
/// and cosines. A phase depends on its step alone, and not on the steps that were asked for before.
class PhaseTable {
 public:
  explicit PhaseTable(const FourierSampling& sampling);

  void add_phases(std::int64_t step, std::vector<Phasor>& phases);

 private:
  const FourierSampling& sampling_;
  /// The samples of a group. Each is worked out from the first.
  int group_;
  /// By [sample of a group][frequency], the turn from the group's first sample.
  std::vector<Phasor> turns_;
  std::int64_t first_step_ = -1;
  std::vector<Phasor> at_first_step_;
};

}  // namespace stencilsim::fdtd
