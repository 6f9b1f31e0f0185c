// The absorber: a CPML with a complex frequency shift, and what keeps it from amplifying.
//
// A PML is no passive medium. It returns the evanescent tail of a bound wave with a turned phase, which for
// half of all phases is gain. It amplifies backward waves, which a negative permittivity guides. And a cavity
// within it feels the active part of the stretch directly. A side that can meet none of these gets the quiet
// profile. Any other gets the passive one, and the materials in it are tempered.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/fdtd/absorber/profile.hpp"
#include "solver/fdtd/absorber/tempering.hpp"
#include "solver/fdtd/media/material_map.hpp"

namespace stencilsim::fdtd {

class Survey;

class Absorber {
 public:
  /// What all runs of a case have in common. They get the same absorber.
  struct Surroundings {
    const YeeGrid& grid;
    MediaOptions options;
    std::span<const MaterialMap> maps;
    double step;
    /// It holds the field at its point, as a body would.
    bool has_hard_source;
  };

  explicit Absorber(const Surroundings& surroundings);

  /// Whether every side has the quiet profile, and no material is tempered.
  [[nodiscard]] bool is_quiet() const;

  /// By how much it may falsify the power that a dipole in the plane radiates from here, relative to that
  /// power.
  [[nodiscard]] double near_field_error(Point position, double frequency) const;

  /// The rule's table, with the walls.
  [[nodiscard]] rules::EdgePoint<double> edge_point(int axis, Stagger stagger, int index) const;

  /// It is false outside the absorber, and quick to find.
  [[nodiscard]] Tempering tempering(const Component& component, int x, int y) const;
  [[nodiscard]] Permittivity tempered(Permittivity permittivity, const Tempering& tempering) const {
    return tempering.applied_to(std::move(permittivity), options_.band, options_.vacuum);
  }

 private:
  struct Side {
    /// It is empty without an absorber.
    Profile profile;
    bool is_passive = false;
    /// Tempering::backward_friction over σ/κ.
    double friction_ratio = 0;
    /// By the points of the main field along the side; empty for none. A cavity of metal may lie in these
    /// rows.
    std::vector<bool> lossy_rows;
  };
  /// A stratum is null outside the absorber.
  struct Place {
    const Side* side;
    const Stratum* stratum;
  };

  [[nodiscard]] Profile quiet_profile_of(int axis) const;
  [[nodiscard]] Profile passive_profile_of(int axis, Aim aim) const;
  /// Whether the grid is so much smaller than a wavelength that the profile for near fields does better.
  [[nodiscard]] bool disturbs_near_fields(const Profile& profile, int axis) const;
  [[nodiscard]] bool is_safe_with(const Profile& quiet, const Survey& survey, int axis, int side) const;
  void guard(Side& made, const Survey& survey, int axis, int side) const;
  /// The true loss of an axis's absorbers, per time.
  [[nodiscard]] double largest_loss(int axis) const;
  [[nodiscard]] Place place(int axis, Stagger stagger, int index) const;
  /// Cells that the fastest wave crosses in a unit of time.
  [[nodiscard]] double pace(int axis) const { return top_speed_ / grid_.lines[axis].axis.spacing; }

  YeeGrid grid_;
  MediaOptions options_;
  double step_;
  bool has_hard_source_;
  double top_speed_ = 0;
  std::array<std::array<Side, 2>, 2> sides_;
};

}  // namespace stencilsim::fdtd
