#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/rules/tm.hpp"

namespace stencilsim::fdtd {

/// A wave on a 1D grid of its own, driven at node 0 and absorbed after the last. It runs the TM rule.
class WaveLine {
 public:
  /// `courant` is the cells that the wave crosses in a step.
  WaveLine(int nodes, double courant);

  /// Takes a step, in which node 0 becomes `drive`.
  void advance(double drive);

  [[nodiscard]] std::span<const double> values() const { return field(rules::TmLayout::ez); }
  /// The difference from each node to the next, summed over all steps so far.
  [[nodiscard]] std::span<const double> summed_differences() const { return field(rules::TmLayout::hy); }

 private:
  [[nodiscard]] std::span<const double> field(int name) const {
    return std::span(fields_[name]).first(nodes_);
  }

  template <class Pass>
  void run_pass(int first, int end);

  int nodes_;
  std::array<std::vector<double>, field_count<rules::TmLayout>> fields_;
  /// At the nodes and at the midpoints.
  std::array<std::vector<double>, 2> decay_;
  std::vector<double> ones_;
};

}  // namespace stencilsim::fdtd
