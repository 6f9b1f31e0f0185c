// The absorber: a convolutional PML (CPML) with a complex frequency shift, and what keeps it from amplifying.
//
// A PML is no passive medium. It returns the evanescent tail of a bound wave with a turned phase, which for
// half of all phases is gain. It amplifies backward waves, which a negative permittivity guides. And a cavity
// within it feels the active part of the stretch directly. A side that can meet none of these gets the quiet
// profile. Any other gets the passive one, and the materials in it are tempered.
#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "solver/fdtd/absorber/profile.hpp"
#include "solver/fdtd/absorber/tempering.hpp"
#include "solver/fdtd/media/material_map.hpp"

namespace stencilsim::fdtd {

class Survey;

class Absorber {
 public:
  /// What all runs of a case have in common, so that they get the same absorber.
  struct Surroundings {
    const YeeGrid& grid;
    MediaOptions options;
    std::span<const MaterialMap> maps;
    double step;
    /// A hard source holds the field at its point, and so scatters as a body would.
    bool has_hard_source;
  };

  explicit Absorber(const Surroundings& surroundings);

  /// Whether every side has the plain quiet profile, and no material is tempered.
  [[nodiscard]] bool is_quiet() const;

  /// The error that the absorber may cause in the power of an in-plane dipole at this position, as a fraction
  /// of that power.
  [[nodiscard]] double near_field_error(Point position, double frequency) const;

  /// The largest share of its amplitude that a side returns of a Bloch cell's plane wave, at the central
  /// frequency.
  [[nodiscard]] double oblique_echo() const { return oblique_echo_; }

  /// The CPML coefficients at one point of an axis, with the walls' factors included.
  [[nodiscard]] rules::EdgePoint<double> edge_point(int axis, Stagger stagger, int index) const;

  /// How the material at a point is changed. Outside the absorber the result is quickly found, and converts
  /// to false.
  [[nodiscard]] Tempering tempering(const Component& component, int x, int y) const;
  /// False if, in every row, column x is tempered just as column x − 1 is.
  [[nodiscard]] bool may_change_at(int x) const;
  [[nodiscard]] Permittivity tempered(Permittivity permittivity, const Tempering& tempering) const {
    return tempering.applied_to(std::move(permittivity), options_.band, options_.vacuum);
  }
  /// A PML amplifies in a crystal whose axes are turned, since some waves there carry their power against
  /// their phase. So within the absorber this shears such a medium along the face, until its axes lie along
  /// the grid. A shear is a change of coordinates, so in a uniform crystal it reflects nothing.
  [[nodiscard]] Medium untilted(Medium medium, const Component& component, int x, int y) const;

 private:
  struct Side {
    /// Empty on a side without an absorber.
    Profile profile;
    bool is_passive = false;
    bool is_strengthened = false;
    /// Tempering::backward_friction over σ/κ.
    double friction_ratio = 0;
    /// The rows that get an added loss, because a metal cavity may lie in them. Indexed by the main field's
    /// points along the side; empty if there are none.
    std::vector<bool> lossy_rows;
  };
  /// Where a point lies in the absorber. Both pointers are null outside it.
  struct Place {
    const Side* side;
    const Stratum* stratum;
  };

  [[nodiscard]] Profile quiet_profile_of(int axis) const;
  const Profile& passive_profile_of(int axis, Aim aim, double strength = 1);
  /// Whether the grid is so much smaller than a wavelength that the profile for near fields does better.
  bool disturbs_near_fields(const Profile& profile, int axis);
  [[nodiscard]] bool is_safe_with(const Profile& quiet, const Survey& survey, int axis, int side) const;
  void fit_to_oblique_wave(Side& made, std::span<const Survey> surveys, int axis, int side);
  void guard(Side& made, const Survey& survey, int axis, int side) const;
  /// The largest rate of true loss in an axis's absorbers.
  [[nodiscard]] double largest_loss(int axis) const;
  [[nodiscard]] Place place(int axis, Stagger stagger, int index) const;
  /// By how many half cells a point lies beyond the last one before a passive profile. It is negative
  /// outside.
  [[nodiscard]] int passive_depth(int axis, Stagger stagger, int index) const;
  /// The cells that the fastest wave crosses in a unit of time.
  [[nodiscard]] double pace(int axis) const { return top_speed_ / grid_.lines[axis].axis.spacing; }

  YeeGrid grid_;
  MediaOptions options_;
  double step_;
  bool has_hard_source_;
  double top_speed_ = 0;
  double oblique_echo_ = 0;
  std::array<std::array<Side, 2>, 2> sides_;
  /// By their half cells, pace, aim and strength. Each takes milliseconds, and most serve all four sides.
  std::map<std::tuple<int, double, Aim, double>, Profile> passive_profiles_;
};

}  // namespace stencilsim::fdtd
