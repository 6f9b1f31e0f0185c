// From the optimiser's variables to a density without fine features: a filter, and then a smooth step.
#pragma once

#include "solver/design/conic_filter.hpp"

namespace stencilsim::design {

class Projection {
 public:
  Projection(const PixelGrid& grid, const ConicFilter& filter, double steepness, const Density& variables);

  [[nodiscard]] const Density& density() const { return density_; }

  struct Penalised {
    double value;
    /// By the variables.
    Density gradient;
  };
  /// An objective, given with its gradient by the density, less `weight` times a measure of the features that
  /// are too narrow. That lies between 0, for none, and 1.
  [[nodiscard]] Penalised penalised(double objective, Density gradient, double weight) const;

 private:
  /// Returns the measure, and takes its weighted gradient off those by the density and by the filtered
  /// values.
  double measure_narrowness(double weight, Density& by_density, Density& by_filtered) const;

  const PixelGrid& grid_;
  const ConicFilter& filter_;
  double steepness_;
  Density filtered_;
  Density density_;
};

/// The radius of the filter that suits a grid's least feature.
double filter_radius(const PixelGrid& grid);

}  // namespace stencilsim::design
