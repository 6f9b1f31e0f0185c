#pragma once

#include <optional>

#include "kernels/dispatch.hpp"
#include "solver/cahn_hilliard/physics/material_programs.hpp"
#include "solver/cahn_hilliard/physics/pieces.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::cahn_hilliard {

/// The grid on a device, with its walls and formulas: what every integrator and observer shares.
template <class Real>
class Workspace {
 public:
  Workspace(Device& device, const Scales& scales, const Walls& walls,
            const std::optional<DomainPieces>& pieces, const InitialField& initial,
            const FeatureMap& features, const Placement& placement)
      : scales_(scales),
        grid_(device, features, 0, placement),
        walls_(grid_, rules::CahnHilliardLayout::walled),
        cuts_(grid_, rules::CahnHilliardLayout::cut),
        mean_offsets_(grid_, rules::CahnHilliardLayout::cut),
        programs_(scales, std::is_same_v<Real, double>,
                  std::min(device.options().widest_vectors, cpu::best_instruction_set())),
        find_range_(grid_) {
    const double strength = scales.wetting_strength() / scales.energy_unit();
    walls_.fill([&](int x, int y) {
      return rules::Wall<Real>::of(walls.flags(x, y), strength * walls.exposure(x, y)).entry;
    });
    cuts_.fill([&](int x, int y) { return walls.cut<Real>(x, y).entry; });
    if (!pieces || pieces->count() == 1) return;
    const std::vector<double> means = pieces->means(std::cref(initial));
    mean_offsets_.fill(
        [&](int x, int y) { return pieces->of(x, y) < 0 ? 0 : means[pieces->of(x, y)] - mean(); });
  }

  [[nodiscard]] const Scales& scales() const { return scales_; }
  [[nodiscard]] const Physics& physics() const { return scales_.physics(); }
  [[nodiscard]] Device& device() const { return grid_.device(); }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Field<Real>& walls() const { return walls_; }
  [[nodiscard]] const Field<Real>& cuts() const { return cuts_; }
  [[nodiscard]] const Field<Real>& mean_offsets() const { return mean_offsets_; }
  [[nodiscard]] const MaterialPrograms& programs() const { return programs_; }

  /// Only for a case that Scales::is_plain().
  template <class Number = Real>
  [[nodiscard]] rules::DoubleWell<Number> double_well() const {
    const Range wells = scales_.wells();
    return {static_cast<Number>(wells.middle()), static_cast<Number>(wells.width() * wells.width() / 4)};
  }
  [[nodiscard]] rules::WettedWell<Real> wetted_well() const {
    return {static_cast<Real>(scales_.wells().low), static_cast<Real>(scales_.wells().high),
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
    const FreeEnergy& energy = physics().energy;
    return energy.admits(
        {unrounded(values.low, energy.range.low), unrounded(values.high, energy.range.high)});
  }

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
  Field<Real> mean_offsets_;
  MaterialPrograms programs_;
  Reduction<rules::RangeOf<Real>> find_range_;
};

}  // namespace stencilsim::cahn_hilliard
