#include "solver/cahn_hilliard/physics/scales.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

/// How far c passes the wells, as it does inside a small drop, in their distance.
constexpr double overshoot = 0.05;

InitialField::Summary checked(const InitialField::Summary& initial, const Physics& physics) {
  if (const FreeEnergy& energy = physics.energy; !energy.admits(initial.range)) {
    physics.keys["initial"].fail(fmt::format(
        "runs from {:.7g} to {:.7g}, but this free energy needs c to stay between {:.7g} and {:.7g}{}",
        initial.range.low, initial.range.high, energy.range.low, energy.range.high,
        energy.limits.width() < energy.range.width()
            ? ", and 6e-14 of that range away from an end where it is singular"
            : ""));
  }
  return initial;
}

}  // namespace

Scales::Scales(const Physics& physics, const InitialField::Summary& initial)
    : physics_(physics),
      initial_(checked(initial, physics)),
      phases_(find_phases(physics.energy, physics.kappa, initial.mean)),
      wells_(phases_ ? phases_->values : widened(initial.range, 1e-6 * physics.energy.range.width(), 0.5)) {
  if (!phases_ && physics.wetting.strongest() > 0) {
    physics.keys["contact_angle"].fail("needs two phases, and this free energy has only one");
  }
  const Range around_wells = widened(Range(wells_) += initial.range, 2 * wells_.width(), 1);
  points_ = sample_points(physics.energy.double_well ? around_wells : physics.energy.limits);
  for (const double c : points_) samples_.push_back(at(c));
  check_mobility();
  mobility_unit_ = extremes_within(Range(wells_) += initial.range).mobility;
  if (!std::isnormal(spectral_radius(ahead_of(initial.range))) || !std::isnormal(step_scale())) {
    physics.keys.fail("has rates that are too large or too small to compute with; rescale its units");
  }
}

void Scales::check_mobility() const {
  const Range expected = Range(wells_) += initial_.range;
  const Value& key = physics_.keys["mobility"];
  for (const double c : sample_points(expected)) {
    // At the very ends, rounding may put a root's argument below 0.
    const bool is_at_an_end = std::min(c - expected.low, expected.high - c) < 1e-9 * expected.width();
    const double value = physics_.mobility(c);
    if (value == HUGE_VAL || (std::isnan(value) && !is_at_an_end && c > wells_.low && c < wells_.high)) {
      key.fail(fmt::format("is not finite at c = {:.6g}", c));
    }
  }
  if (extremes_within(expected).mobility == 0) {
    key.fail(fmt::format("is not positive anywhere from c = {:.6g} to {:.6g}", expected.low, expected.high));
  }
}

bool Scales::is_bare_well() const {
  // The double well's rules take the cube of c, which float32 has to hold.
  const bool is_moderate = wells_.width() > 1e-6 && wells_.width() < 1e6;
  return physics_.energy.double_well && is_moderate && physics_.mobility.is_constant() &&
         physics_.long_range == 0 && physics_.thermal_noise == 0 && physics_.wetting.strongest() == 0;
}

double Scales::energy_unit() const {
  return is_bare_well() ? 4 * physics_.energy.double_well->scale : physics_.kappa / dx_squared();
}

double Scales::wetting_strength() const {
  return phases_ ? 6 * phases_->tension / std::pow(phases_->values.width(), 3) : 0;
}

double Scales::spectral_radius(Range values, double cell_diffusion) const {
  const Extremes most = extremes_within(values);
  const double k2 = physics_.largest_eigenvalue() / dx_squared();
  // A face may have more mobility than the cell whose f″ is large, and gain more within a step.
  const double margin = physics_.mobility.is_constant() ? 1 : 1.2;
  return margin * k2 *
             (std::max(most.mobility, 1e-6 * mobility_unit_) * physics_.kappa * k2 +
              std::max(most.diffusivity, cell_diffusion / k2)) +
         physics_.long_range;
}

bool Scales::may_have_stiff_cells(Range values) const {
  return !physics_.mobility.is_constant() &&
         curvature(values) > physics_.kappa * physics_.largest_eigenvalue() / dx_squared();
}

Range Scales::near(Range values) const {
  return physics_.energy.double_well ? ahead_of(values) : widened(values, overshoot * wells_.width(), 0.2);
}

Range Scales::ahead_of(Range values) const {
  constexpr double deviations = 5;
  const double typical_k2 = physics_.largest_eigenvalue() / dx_squared() / 4;
  const double restoring =
      physics_.kappa * typical_k2 + std::min(at(wells_.low).curvature, at(wells_.high).curvature);
  const double fluctuation = std::sqrt(physics_.thermal_noise / (physics_.mesh.cell_volume() * restoring));
  if (!physics_.energy.double_well) values = near(values);
  return values += widened(wells_, overshoot * wells_.width() + deviations * fluctuation, 0.5);
}

/// f″ may be infinite at the limits, so only a part of the way there is taken.
Range Scales::widened(Range values, double by, double of_the_room_left) const {
  const Range limits = physics_.energy.limits;
  return {values.low - std::min(by, of_the_room_left * (values.low - limits.low)),
          values.high + std::min(by, of_the_room_left * (limits.high - values.high))};
}

void Scales::Extremes::include(const Extremes& other) {
  curvature = std::max(curvature, other.curvature);
  mobility = std::max(mobility, other.mobility);
  diffusivity = std::max(diffusivity, other.diffusivity);
}

Scales::Extremes Scales::at(double c) const {
  const Mesh& mesh = physics_.mesh;
  const double exposure = physics_.wetting.strongest() *
                          (1 / mesh.x().spacing + 1 / mesh.y().spacing + (mesh.z ? 1 / mesh.z->spacing : 0));
  const double of_walls = 2 * exposure * wetting_strength() * std::abs(c - wells_.middle());
  const double curvature = std::max(0.0, physics_.energy(c).curvature + of_walls);
  const double mobility = std::max(0.0, physics_.mobility(c));
  return {curvature, mobility, mobility * curvature};
}

Scales::Extremes Scales::extremes_within(Range values) const {
  Extremes most = at(values.low);
  most.include(at(values.high));
  // The double well's f″ is largest at an end.
  if (physics_.energy.double_well && physics_.mobility.is_constant()) return most;
  const auto first = std::ranges::lower_bound(points_, values.low) - points_.begin();
  const auto end = std::ranges::upper_bound(points_, values.high) - points_.begin();
  for (auto i = first; i < end; ++i) most.include(samples_[i]);
  return most;
}

}  // namespace stencilsim::cahn_hilliard
