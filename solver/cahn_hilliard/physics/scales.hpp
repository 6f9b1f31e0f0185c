// What follows from the physics and the initial field together: the phases, the rules' units, and how stiff
// the equation is.
#pragma once

#include <optional>
#include <vector>

#include "solver/cahn_hilliard/physics/phases.hpp"
#include "solver/cahn_hilliard/physics/physics.hpp"
#include "solver/phase_field/domain/initial.hpp"

namespace stencilsim::cahn_hilliard {

class Scales {
 public:
  /// Throws InputError if the two do not go together.
  Scales(const Physics& physics, const InitialField::Summary& initial);

  [[nodiscard]] const Physics& physics() const { return physics_; }
  [[nodiscard]] const InitialField::Summary& initial() const { return initial_; }
  [[nodiscard]] double mean() const { return initial_.mean; }
  [[nodiscard]] const std::optional<Phases>& phases() const { return phases_; }
  /// The phases or, for a mixture that cannot separate, the initial values.
  [[nodiscard]] Range wells() const { return wells_; }

  /// Whether the equation has the double well and nothing else.
  [[nodiscard]] bool is_bare_well() const;
  /// Whether the compiled rules will do, which are those of a bare well in 2D.
  [[nodiscard]] bool is_plain() const { return is_bare_well() && !physics_.mesh.z; }
  /// U and M₀, of which the rules' energy densities and mobilities are multiples.
  [[nodiscard]] double energy_unit() const;
  [[nodiscard]] double mobility_unit() const { return mobility_unit_; }
  /// The rules' scaled step over the true one.
  [[nodiscard]] double step_scale() const { return mobility_unit_ * energy_unit() / dx_squared(); }
  [[nodiscard]] double stiffness() const { return physics_.kappa / (energy_unit() * dx_squared()); }
  /// The potential of both phases, over U.
  [[nodiscard]] double tangent_slope() const { return phases_ ? phases_->potential / energy_unit() : 0; }
  /// The factor of (c − a)(c − b) in the potential at a wall, for an exposure of 1.
  [[nodiscard]] double wetting_strength() const;

  /// A bound on the fastest rate of decay, while c lies within these values. `cell_diffusion` is a bound on
  /// the rate at which f″ alone makes any cell relax: beside a deep well, a cell's huge f″ meets the mobility
  /// of a face that lies halfway up the interface.
  [[nodiscard]] double spectral_radius(Range values, double cell_diffusion = 0) const;
  /// Whether `cell_diffusion` can matter. While f″ is below κk² of the shortest wave, the bound's margin
  /// covers it.
  [[nodiscard]] bool may_have_stiff_cells(Range values) const;
  /// The largest f″ within these values, with what the walls add.
  [[nodiscard]] double curvature(Range values) const { return extremes_within(values).curvature; }
  /// These values, and those that one well-resolved step may lead to.
  [[nodiscard]] Range near(Range values) const;
  /// These values, and all that are likely to come: the wells, with room for overshoot and noise.
  [[nodiscard]] Range ahead_of(Range values) const;
  /// near() for a step that adapts, and else ahead_of().
  [[nodiscard]] Range expected(Range values, bool adapts) const {
    return adapts ? near(values) : ahead_of(values);
  }

 private:
  struct Extremes {
    double curvature = 0;
    double mobility = 0;
    double diffusivity = 0;

    void include(const Extremes& other);
  };

  [[nodiscard]] double dx_squared() const { return physics_.mesh.x().spacing * physics_.mesh.x().spacing; }
  [[nodiscard]] Range widened(Range values, double by, double of_the_room_left) const;
  [[nodiscard]] Extremes at(double c) const;
  [[nodiscard]] Extremes extremes_within(Range values) const;
  void check_mobility() const;

  const Physics& physics_;
  InitialField::Summary initial_;
  std::optional<Phases> phases_;
  Range wells_;
  std::vector<double> points_;
  std::vector<Extremes> samples_;
  double mobility_unit_ = 0;
};

}  // namespace stencilsim::cahn_hilliard
