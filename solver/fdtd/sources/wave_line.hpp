#pragma once

#include <array>
#include <span>
#include <vector>

namespace stencilsim::fdtd {

/// The auxiliary 1D grid of a TF/SF source, driven at node 0 and absorbed after the last. It runs the TM
/// rule.
class WaveLine {
 public:
  /// `courant` is the CFL number: the cells that the wave crosses in a step.
  WaveLine(int nodes, double courant);

  /// The number of values in a state. The caller holds the state, which starts as all zeros.
  [[nodiscard]] std::size_t state_size() const;

  /// Takes a step, in which node 0 becomes `drive`.
  void advance(std::span<double> state, double drive) const;

  [[nodiscard]] std::span<const double> values(std::span<const double> state) const {
    return state.first(nodes_);
  }
  /// The difference from each node to the next, summed over all steps so far.
  [[nodiscard]] std::span<const double> summed_differences(std::span<const double> state) const {
    return state.subspan(ones_.size(), nodes_);
  }

 private:
  template <class Pass>
  void run_pass(std::span<double> state, int first, int end) const;

  int nodes_;
  double e_coefficient_;
  /// The CPML's decay at the nodes and at the midpoints. The quiet profile's other factors are 1.
  std::array<std::vector<double>, 2> decay_;
  std::vector<double> ones_;
};

}  // namespace stencilsim::fdtd
