#pragma once

#include <vector>

#include "kernels/core/sites.hpp"
#include "solver/fdtd/clock.hpp"
#include "solver/fdtd/media.hpp"
#include "solver/fdtd/sources.hpp"
#include "solver/fdtd/yee_grid.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim::fdtd {

/// An FDTD case, read and checked.
struct Setup {
  Vacuum vacuum;
  YeeGrid grid;
  Media media;
  Clock clock;
  std::vector<Source> sources;
  /// The components, with their units.
  std::vector<Quantity> fields;
  /// What the monitors need recorded at every step.
  std::vector<Site> taps = {};

  /// Returns its column.
  int add_tap(const Component& component, int x, int y) {
    const auto column = static_cast<int>(taps.size());
    taps.push_back({x, y, component.field, SiteAction::record, column});
    return column;
  }

  /// μ₀' of kernels/rules/tm.hpp.
  [[nodiscard]] double reference_permeability() const { return vacuum.permeability * media.background().mu; }

  /// A component in the case's units, over what the rule stores.
  [[nodiscard]] double scale_of(const Component& component) const {
    if (component.is_electric) return 1;
    const Axis& across = grid.mesh.axes[component.stagger[0] == Stagger::midpoint ? 0 : 1];
    return clock.step / (reference_permeability() * across.spacing);
  }
};

}  // namespace stencilsim::fdtd
