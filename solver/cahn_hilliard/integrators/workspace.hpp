#pragma once

#include <optional>

#include "kernels/dispatch.hpp"
#include "solver/cahn_hilliard/physics/curves.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::cahn_hilliard {

/// The grid on a device, with its walls and curves: what every integrator and observer shares.
template <class Real>
class Workspace {
 public:
  Workspace(Device& device, const Scales& scales, const Walls& walls, const FeatureMap& features,
            const Placement& placement, const CurvePlans& curves)
      : scales_(scales),
        grid_(device, features, 0, placement),
        walls_(grid_, rules::CahnHilliardLayout::walled),
        cuts_(grid_, rules::CahnHilliardLayout::cut),
        slope_(device, curves.slope),
        mobility_(device, curves.mobility),
        curve_range_(curves.slope.range),
        find_range_(grid_) {
    const double strength = scales.wetting_strength() / scales.energy_unit();
    walls_.fill([&](int x, int y) {
      return rules::Wall<Real>::of(walls.flags(x, y), strength * walls.exposure(x, y)).entry;
    });
    cuts_.fill([&](int x, int y) { return walls.cut<Real>(x, y).entry; });
  }

  [[nodiscard]] const Scales& scales() const { return scales_; }
  [[nodiscard]] const Physics& physics() const { return scales_.physics(); }
  [[nodiscard]] Device& device() const { return grid_.device(); }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Field<Real>& walls() const { return walls_; }
  [[nodiscard]] const Field<Real>& cuts() const { return cuts_; }
  [[nodiscard]] const rules::AnyCurve<Real>& slope() const { return slope_.get(); }
  [[nodiscard]] const rules::AnyCurve<Real>& mobility() const { return mobility_.get(); }

  template <class Curve>
  [[nodiscard]] rules::AnyWell<Curve> well(const Curve& slope_curve) const {
    return {slope_curve, static_cast<Real>(scales_.wells().low), static_cast<Real>(scales_.wells().high),
            static_cast<Real>(scales_.tangent_slope())};
  }
  [[nodiscard]] Real stiffness() const { return static_cast<Real>(scales_.stiffness()); }
  [[nodiscard]] Real damping() const {
    return static_cast<Real>(physics().long_range / scales_.step_scale());
  }
  [[nodiscard]] Real mean() const { return static_cast<Real>(scales_.mean()); }
  [[nodiscard]] Real scaled(double step) const { return static_cast<Real>(step * scales_.step_scale()); }

  [[nodiscard]] Range range_of(const Field<Real>& c) const { return find_range_({c.view()}); }
  /// Whether c may have these values. An end of a range may have been rounded outward.
  [[nodiscard]] bool admits(Range values) const {
    const auto unrounded = [](double value, double end) {
      return value == static_cast<Real>(end) ? end : value;
    };
    const Range exact{unrounded(values.low, curve_range_.low), unrounded(values.high, curve_range_.high)};
    return physics().energy.admits(exact) && exact.low >= curve_range_.low && exact.high <= curve_range_.high;
  }
  /// Infinite for a double well that needs no table.
  [[nodiscard]] Range curve_range() const { return curve_range_; }

  [[nodiscard]] BlowUp blow_up(double time, const std::optional<Fault>& fault, std::string_view cause) const {
    const Mesh& mesh = physics().mesh;
    if (!fault) return {time, std::nullopt, cause};
    return {time, Point{mesh.x().position(fault->x + 0.5), mesh.y().position(fault->y + 0.5)}, cause};
  }

 private:
  Scales scales_;
  Grid grid_;
  Field<Real> walls_;
  Field<Real> cuts_;
  DeviceCurve<Real> slope_;
  DeviceCurve<Real> mobility_;
  Range curve_range_;
  Reduction<rules::RangeOf<Real>> find_range_;
};

}  // namespace stencilsim::cahn_hilliard
