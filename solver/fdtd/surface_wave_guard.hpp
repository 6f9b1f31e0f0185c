// In TE, a film, a slot or a coating of metal guides waves whose energy runs against their phase. An absorber
// amplifies those, without bound. So where such a structure enters it, the metal gets real losses too. That
// costs some echo, so solid metal and a single flat surface, which have no such waves, are left alone.
#pragma once

#include <array>
#include <vector>

#include "solver/fdtd/space.hpp"

namespace stencilsim::fdtd {

class SurfaceWaveGuard {
 public:
  explicit SurfaceWaveGuard(const Space& space);

  /// Whether it guards this material anywhere.
  [[nodiscard]] bool guards(Label label) const { return negative_[label] && has_layered_side_; }
  /// How deep a point of a guarded material lies in an absorber that layers enter, from 0 to 1.
  [[nodiscard]] double depth(const Component& component, int x, int y) const;
  /// The rate of the added loss at a depth, times the step.
  [[nodiscard]] double loss_per_step(Label label, double depth) const;

 private:
  /// Of the line of cells at this index of an axis.
  [[nodiscard]] bool is_layered(int axis, int across) const;

  const Space& space_;
  double densest_ = 1;
  /// By label: whether its permittivity is negative at some frequency.
  std::vector<bool> negative_;
  /// By axis, low and high.
  std::array<std::array<bool, 2>, 2> is_layered_{};
  bool has_layered_side_ = false;
};

}  // namespace stencilsim::fdtd
