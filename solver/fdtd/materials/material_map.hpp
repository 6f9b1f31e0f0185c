// The materials at every point of the Yee grid.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "solver/fdtd/band.hpp"
#include "solver/fdtd/materials/averaging.hpp"
#include "solver/fdtd/materials/material.hpp"
#include "solver/fdtd/yee_grid.hpp"

namespace stencilsim::fdtd {

/// What one point sees.
struct Medium : Constants {
  /// The material at the point itself. Its poles and its being metal are not averaged.
  Label label = 0;
  const Material* material = nullptr;

  /// Relative, and with the losses.
  [[nodiscard]] std::complex<double> permittivity(double frequency, const Vacuum& vacuum) const;
  /// Equal but for the rounding of averages.
  [[nodiscard]] bool resembles(const Medium& other) const;
};

/// It is cheap to copy.
class MaterialMap {
 public:
  struct Options {
    const Polarization* polarization;
    Vacuum vacuum;
    Band band;
    bool smoothing;
    int threads;
  };

  /// Throws InputError where a graded permittivity is not positive.
  MaterialMap(const Scene& scene, std::vector<Material> materials, const YeeGrid& grid,
              const Options& options);

  /// The cross-section at one index of an axis, continued through the grid.
  [[nodiscard]] MaterialMap extruded(int axis, int index) const;

  /// Only what that component's update needs is sure to be set; for the main one, all is.
  [[nodiscard]] Medium at(const Component& component, int x, int y) const;
  /// Of Ex or Ey. It is quicker than at().
  [[nodiscard]] double coupling(const Component& component, int x, int y) const;

  [[nodiscard]] const std::vector<Material>& materials() const;
  /// Whether waves hardly enter it on this grid. Such a material is not averaged.
  [[nodiscard]] bool is_metal(Label label) const;
  /// Of a material's epsilon on the grid. For one that is graded and nowhere, low is above high.
  [[nodiscard]] Interval epsilon_range(Label label) const;

  /// A bound on the speed of any wave, and the longest step that is stable.
  [[nodiscard]] double top_speed() const;
  [[nodiscard]] double step_limit() const;

 private:
  struct Data;
  struct Extrusion {
    int axis;
    int index;
  };

  std::shared_ptr<const Data> data_;
  std::optional<Extrusion> extrusion_;
};

}  // namespace stencilsim::fdtd
