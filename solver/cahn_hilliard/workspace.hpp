#pragma once

#include "kernels/dispatch.hpp"
#include "solver/cahn_hilliard/physics.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::cahn_hilliard {

/// The grid on a device, with its walls: what every integrator and observer shares.
template <class Real>
class Workspace {
 public:
  Workspace(const Physics& physics, Device& device)
      : physics_(physics),
        grid_(device, walled_blocks(physics.mesh)),
        walls_(grid_, rules::CahnHilliardLayout::walled),
        find_range_(device, grid_.extent()) {
    walls_.fill([&](int x, int y) { return carrying<Real>(closed_faces(physics.mesh, x, y)); });
  }

  [[nodiscard]] const Physics& physics() const { return physics_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Field<Real>& walls() const { return walls_; }
  [[nodiscard]] rules::CahnHilliard<Real> equation() const { return physics_.equation<Real>(); }

  [[nodiscard]] Range range_of(const Field<Real>& c) const { return find_range_({c.view()}); }

  [[nodiscard]] Point place_of(const Fault& fault) const {
    return {physics_.mesh.x().position(fault.x + 0.5), physics_.mesh.y().position(fault.y + 0.5)};
  }

 private:
  static unsigned closed_faces(const Mesh& mesh, int x, int y) {
    const auto along = [](const Axis& axis, int i, unsigned low, unsigned high) {
      return axis.periodic ? 0 : (i == 0 ? low : 0) | (i == axis.cells - 1 ? high : 0);
    };
    return along(mesh.x(), x, rules::closed_west, rules::closed_east) |
           along(mesh.y(), y, rules::closed_south, rules::closed_north);
  }

  static FeatureMap walled_blocks(const Mesh& mesh) {
    const Extent extent = mesh.extent();
    FeatureMap features(extent);
    // Each region lies across the seam, and so marks both sides.
    if (!mesh.x().periodic) features.mark({-1, 0, 2, extent.height}, rules::CahnHilliardLayout::walled);
    if (!mesh.y().periodic) features.mark({0, -1, extent.width, 2}, rules::CahnHilliardLayout::walled);
    return features;
  }

  const Physics& physics_;
  Grid grid_;
  Field<Real> walls_;
  Reduction<rules::RangeOf<Real>> find_range_;
};

}  // namespace stencilsim::cahn_hilliard
