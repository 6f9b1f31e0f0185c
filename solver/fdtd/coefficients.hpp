// Turns materials, walls and currents into the numbers that the TM rule takes.
#pragma once

#include <vector>

#include "kernels/core/feature_map.hpp"
#include "solver/fdtd/setup.hpp"

namespace stencilsim::fdtd {

class Coefficients {
 public:
  Coefficients(const Setup& setup, Precision precision, int threads);

  /// Of main memory, while it exists.
  static double bytes(const Setup& setup);

  [[nodiscard]] double gain(int x, int y) const {
    return setup_.grid.lines[0].live_share(x, Stagger::node) > 0 &&
                   setup_.grid.lines[1].live_share(y, Stagger::node) > 0
               ? scaled_[at_nodes_(x, y)].gain
               : 0;
  }
  [[nodiscard]] double conductance(int x, int y) const { return scaled_[at_nodes_(x, y)].conductance; }
  [[nodiscard]] double reluctance(const Component& component, int x, int y) const;

  [[nodiscard]] double decay(int axis, Stagger stagger, int index) const;
  [[nodiscard]] double wall_factor(int axis, Stagger stagger, int index) const;

  [[nodiscard]] FeatureMap features() const;
  /// The sources, each with the signal of its index, and the taps.
  [[nodiscard]] std::vector<Site> sites() const;

  /// The energy per length that one unit of rules::TmEnergy stands for.
  static double energy_scale(const Setup& setup);

 private:
  struct Scaled {
    double gain;
    double conductance;
    double reluctance;
  };

  void mark_sides(FeatureMap& features) const;
  void mark_materials(FeatureMap& features) const;

  const Setup& setup_;
  int threads_;
  std::vector<Scaled> scaled_;
  LabelGrid at_nodes_;
  /// At Hx and Hy; empty if all materials have one permeability.
  std::vector<LabelGrid> at_magnetic_;
};

}  // namespace stencilsim::fdtd
