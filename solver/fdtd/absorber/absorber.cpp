#include "solver/fdtd/absorber/absorber.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "solver/fdtd/absorber/ladder.hpp"
#include "solver/fdtd/absorber/survey.hpp"

namespace stencilsim::fdtd {
namespace {

using std::numbers::pi;

/// Pole friction in the CPML, as a multiple of σ/κ. Solid metal is passive with 1. Films need more: they
/// guide fast backward waves, which also gain energy in the dielectric beside them.
constexpr double friction_for_solids = 1;
constexpr double friction_for_films = 3;

/// Rounds a rate up to one of eight levels per octave, so that few distinct pole sets arise.
double quantised(double rate) { return rate > 0 ? std::exp2(std::ceil(8 * std::log2(rate)) / 8) : 0; }

/// The smallest wavenumber, in radians per length, that an oblique wave can have along an axis without
/// absorbers.
double least_wavenumber(const YeeGrid& grid, int axis) {
  const Axis& along = grid.lines[axis].axis;
  const double shift = std::abs(std::remainder(grid.bloch.cycles[axis], 1));
  const double cycles = along.periodic ? (shift > 0 ? shift : 1) : 0.25;
  return 2 * std::sin(pi * std::min(0.5, cycles / along.cells)) / along.spacing;
}

}  // namespace

Absorber::Absorber(const Surroundings& surroundings)
    : grid_(surroundings.grid),
      options_(surroundings.options),
      step_(surroundings.step),
      has_hard_source_(surroundings.has_hard_source) {
  if (grid_.lines[0].absorbers() + grid_.lines[1].absorbers() == 0) return;
  std::vector<Survey> surveys;
  for (const MaterialMap& map : surroundings.maps) {
    top_speed_ = std::max(top_speed_, map.top_speed());
    surveys.emplace_back(map, grid_);
  }
  const auto for_sides = [&](const auto& visit) {
    for (const int axis : {0, 1}) {
      for (const int side : {0, 1}) {
        if (grid_.lines[axis].walls[side] == Wall::pml) visit(sides_[axis][side], axis, side);
      }
    }
  };
  const auto make_passive = [&](Side& made, int axis, int side) {
    made = {.profile = passive_profile_of(axis, Aim::waves), .is_passive = true};
    if (disturbs_near_fields(made.profile, axis)) made.profile = passive_profile_of(axis, Aim::near_fields);
    for (const Survey& survey : surveys) guard(made, survey, axis, side);
  };
  for_sides([&](Side& made, int axis, int side) {
    made.profile = quiet_profile_of(axis);
    const auto is_safe = [&](const Survey& survey) { return is_safe_with(made.profile, survey, axis, side); };
    if (!std::ranges::all_of(surveys, is_safe) || disturbs_near_fields(made.profile, axis))
      make_passive(made, axis, side);
    if (grid_.bloch.wave_vector[1 - axis] != 0) fit_to_oblique_wave(made, surveys, axis, side);
  });
  // In a corner, the true loss of one side lies across the other's axis. Fields slower than that loss would
  // grow, unless the frequency shift α turns the stretch off for them.
  for_sides([&](Side& made, int axis, int side) {
    if (made.is_passive) return;
    const double shift = largest_loss(1 - axis);
    if (shift > 2 * pi * options_.band.central / 10) return make_passive(made, axis, side);
    for (Stratum& stratum : made.profile) stratum.alpha = shift / pace(axis);
  });
}

/// An absorber's effect falls with the cosine of a wave's angle. In a Bloch cell that angle is known, so a
/// side that would return much of the wave is made stronger.
void Absorber::fit_to_oblique_wave(Side& made, std::span<const Survey> surveys, int axis, int side) {
  constexpr double tolerable_echo = 2e-3;
  const auto [clear_cells, index] = surveys.front().clearing(axis, side);
  const double spacing = grid_.lines[axis].axis.spacing;
  const double omega = 2 * pi * options_.band.central / pace(axis);
  const double wavenumber = omega * index * top_speed_ / options_.vacuum.speed;
  const double along = 2 * pi * std::abs(grid_.bloch.wave_vector[1 - axis]) * spacing;
  // Below 60° the usual profiles serve, and beyond 90° there is no wave.
  if (clear_cells < grid_.lines[axis].thickness || along < wavenumber * std::sin(pi / 3) ||
      along >= wavenumber || wavenumber >= 1)
    return;
  const auto echo_of = [&](const Profile& profile) {
    return Ladder(profile, pace(axis) * step_)
        .echo(omega, along, std::sqrt(wavenumber * wavenumber - along * along));
  };
  const bool binds_no_wave =
      !has_hard_source_ && grid_.lines[axis].absorbers() == 2 &&
      std::ranges::all_of(surveys, [&](const Survey& survey) { return survey.is_stepped_one_way(axis); });
  double echo = echo_of(made.profile);
  for (double strength = 1.5; echo > tolerable_echo && strength < 12; strength *= 1.5) {
    Side stronger{binds_no_wave ? strengthened(quiet_profile_of(axis), strength)
                                : passive_profile_of(axis, Aim::waves, strength),
                  !binds_no_wave, true};
    if (stronger.is_passive) {
      for (const Survey& survey : surveys) guard(stronger, survey, axis, side);
    }
    if (echo_of(stronger.profile) >= echo) continue;
    echo = echo_of(stronger.profile);
    made = std::move(stronger);
  }
  oblique_echo_ = std::max(oblique_echo_, echo);
}

double Absorber::largest_loss(int axis) const {
  double largest = 0;
  for (const Side& side : sides_[axis]) {
    for (const Stratum& stratum : side.profile) {
      const double in_rows = side.lossy_rows.empty() ? 0 : stratum.sigma / stratum.kappa;
      largest = std::max(largest, pace(axis) * (stratum.loss + in_rows));
    }
  }
  return largest;
}

bool Absorber::disturbs_near_fields(const Profile& profile, int axis) {
  // The error allowed for one side; four add up to 1 %.
  constexpr double tolerable = 0.0025;
  // TM's sources and scatterers are monopoles, with a weak near field. In a duct or a period it dies out.
  if (options_.polarization->is_tm() || grid_.lines[1 - axis].absorbers() == 0) return false;
  const YeeLine& line = grid_.lines[axis];
  const double to_middle = std::max(1.0, 1.0 * line.axis.cells / line.absorbers() - line.thickness);
  const auto error_with = [&](const Profile& one) {
    return Ladder(one, pace(axis) * step_)
        .near_field_error(2 * pi * 0.7 * options_.band.central / pace(axis), to_middle);
  };
  const double error = error_with(profile);
  return error > tolerable && error_with(passive_profile_of(axis, Aim::near_fields)) < error / 2;
}

double Absorber::near_field_error(Point position, double frequency) const {
  double sum = 0;
  for (const int axis : {0, 1}) {
    const YeeLine& line = grid_.lines[axis];
    for (const int side : {0, 1}) {
      if (line.walls[side] != Wall::pml || grid_.lines[1 - axis].absorbers() == 0) continue;
      const double at = line.axis.in_cells(position[axis]);
      const double to_wall = side == 0 ? at : line.axis.cells - at;
      sum += Ladder(sides_[axis][side].profile, pace(axis) * step_)
                 .near_field_error(2 * pi * frequency / pace(axis), std::max(1.0, to_wall - line.thickness));
    }
  }
  return sum;
}

const Profile& Absorber::passive_profile_of(int axis, Aim aim, double strength) {
  // The profile begins at the first point of the main field that lies in the absorber.
  const double offset = offset_of(options_.polarization->main().lattice[axis]);
  const auto half_cells = static_cast<int>(2 * (std::floor(grid_.lines[axis].thickness - offset) + offset));
  // Rounded to a third of an octave, so that two spellings of a waveform get the same absorber.
  const double omega = std::exp2(std::round(3 * std::log2(2 * pi * options_.band.central / pace(axis))) / 3);
  Profile& profile = passive_profiles_[{half_cells, pace(axis), aim, strength}];
  if (profile.empty()) profile = passive_profile(half_cells, omega, pace(axis) * step_, aim, strength);
  return profile;
}

Profile Absorber::quiet_profile_of(int axis) const {
  const double thickness = grid_.lines[axis].thickness;
  const double offset = offset_of(options_.polarization->main().lattice[axis]);
  const auto half_cells = static_cast<int>(2 * (std::ceil(thickness - offset) + offset));
  Profile profile;
  for (int to_wall = half_cells; to_wall >= 0; --to_wall)
    profile.push_back(
        quiet_stratum(std::max(0.0, thickness - to_wall / 2.0) / thickness, pace(axis) * step_));
  return profile;
}

bool Absorber::is_safe_with(const Profile& quiet, const Survey& survey, int axis, int side) const {
  const YeeLine& line = grid_.lines[axis];
  const int open_beside = grid_.lines[1 - axis].absorbers();
  if (has_hard_source_ && line.absorbers() + open_beside < 4) return false;
  if (survey.has_turned_crystal(axis, side)) return false;
  // With nothing on its way, no wave is bound before the absorber.
  if (survey.is_extruded(axis)) {
    return options_.polarization->is_tm() || !survey.has_resonant_poles() || survey.is_extruded(1 - axis);
  }
  if (open_beside > 0) return line.absorbers() == 2 && survey.is_stepped_one_way(axis);
  // In a narrow cell, a wave either meets the absorber head-on or has a short tail.
  const auto [cells, index] = survey.clearing(axis, side);
  const double distance = cells - line.thickness - 2;
  return distance > 0 && Ladder(quiet, pace(axis) * step_)
                             .is_harmless(least_wavenumber(grid_, 1 - axis) * line.axis.spacing,
                                          index * top_speed_ / options_.vacuum.speed, distance);
}

void Absorber::guard(Side& made, const Survey& survey, int axis, int side) const {
  const bool is_te = !options_.polarization->is_tm();
  if (survey.has_resonant_poles()) {
    const bool is_intricate =
        survey.changes_with_depth(axis, side) || (is_te && survey.has_films(axis, side));
    if (is_intricate || is_te)
      made.friction_ratio =
          std::max(made.friction_ratio, is_intricate ? friction_for_films : friction_for_solids);
  }
  const YeeLine& along = grid_.lines[1 - axis];
  const std::vector<int> rows = survey.rows_with_metal_edge(axis, side);
  if (!rows.empty() && along.absorbers() == 0) {
    // Metal that ends in the absorber can close a duct or a period as a whole. This loss makes the whole
    // layer passive, and spares waves at normal incidence.
    for (std::size_t i = 2; i < made.profile.size(); i += 2)
      made.profile[i].loss = made.profile[i].sigma / made.profile[i].kappa;
    return;
  }
  for (const int row : rows) {
    made.lossy_rows.resize(along.points());
    for (int near = std::max(row - 1, 0); near <= std::min(row + 2, along.points() - 1); ++near)
      made.lossy_rows[near] = true;
  }
}

bool Absorber::is_quiet() const {
  const auto is_changed = [](const Side& side) { return side.is_passive || side.is_strengthened; };
  return std::ranges::none_of(sides_,
                              [&](const auto& pair) { return std::ranges::any_of(pair, is_changed); });
}

Absorber::Place Absorber::place(int axis, Stagger stagger, int index) const {
  const int half_cells = 2 * index + (stagger == Stagger::midpoint ? 1 : 0);
  for (const int side : {0, 1}) {
    const Side& here = sides_[axis][side];
    const int to_wall = side == 0 ? half_cells : 2 * grid_.lines[axis].axis.cells - half_cells;
    if (to_wall < 0 || to_wall >= std::ssize(here.profile)) continue;
    const Stratum& stratum = here.profile[here.profile.size() - 1 - to_wall];
    if (stratum.sigma > 0 || stratum.loss > 0) return {&here, &stratum};
  }
  return {};
}

int Absorber::passive_depth(int axis, Stagger stagger, int index) const {
  const int half_cells = 2 * index + (stagger == Stagger::midpoint ? 1 : 0);
  int depth = std::numeric_limits<int>::min() / 2;
  for (const int side : {0, 1}) {
    const Side& here = sides_[axis][side];
    const int to_wall = side == 0 ? half_cells : 2 * grid_.lines[axis].axis.cells - half_cells;
    if (here.is_passive) depth = std::max(depth, static_cast<int>(here.profile.size()) - to_wall);
  }
  return depth;
}

Medium Absorber::untilted(Medium medium, const Component& component, int x, int y) const {
  if (!medium.has_crystal() || medium.coupling == 0) return medium;
  const double tilt = medium.relative_coupling();
  // Each side needs another shear, and layers that enter the absorber allow none, so corners and guides
  // reflect. An open grid hides that deep in the absorber; less deep for a larger tilt, which is amplified
  // more. In a duct or a period, slow waves linger and would grow, so there the shear is made at the face.
  const bool is_gradual = grid_.lines[0].absorbers() + grid_.lines[1].absorbers() == 4;
  const double ramp_end = 1 - 0.6 * tilt;
  constexpr double ramp_length = 0.4;
  const std::array depths{passive_depth(0, component.lattice[0], x),
                          passive_depth(1, component.lattice[1], y)};
  const auto kept_along = [&](int axis) {
    // The rule couples two points by the mean of their couplings, so those beside a sudden end keep a part.
    const double part = is_gradual
                            ? (ramp_end - depths[axis] / (2 * grid_.lines[axis].thickness)) / ramp_length
                            : 0.25 - depths[axis] / 2.0;
    return std::clamp(part, 0.0, 1.0);
  };
  const std::array kept{kept_along(0), kept_along(1)};
  const double of_both = kept[0] * kept[1];
  if (of_both == 1) return medium;
  // The shear keeps the determinant, and changes only what the E across the face sees. In a corner, the two
  // components share that change.
  const double share = (1 - kept[component.direction]) / (2 - kept[0] - kept[1]);
  medium.epsilon /= std::pow(1 - (1 - of_both * of_both) * tilt * tilt, share);
  if (is_gradual) {
    medium.coupling *= of_both;
  } else if (std::max(depths[0], depths[1]) >= 0) {
    medium.coupling = 0;
  }
  return medium;
}

rules::EdgePoint<double> Absorber::edge_point(int axis, Stagger stagger, int index) const {
  const double courant = pace(axis) * step_;
  const Stratum* const stratum = place(axis, stagger, index).stratum;
  rules::EdgePoint<double> point =
      stratum != nullptr ? stratum->stepped(courant) : rules::EdgePoint<double>{};
  const double share = grid_.lines[axis].live_share(index, stagger);
  const double wall_factor = share > 0 ? 1 / share : 0;
  point.feed *= wall_factor;
  point.direct *= wall_factor;
  const Stagger other = stagger == Stagger::node ? Stagger::midpoint : Stagger::node;
  if (const Stratum* const beside = place(axis, other, index).stratum)
    point.keep = 1 / (1 + beside->loss * courant);
  return point;
}

bool Absorber::may_change_at(int x) const {
  for (const int column : {x - 1, x}) {
    for (const Stagger stagger : {Stagger::node, Stagger::midpoint}) {
      if (const Side* side = place(0, stagger, column).side; side != nullptr && side->is_passive) return true;
    }
  }
  return std::ranges::any_of(sides_[1], [&](const Side& side) {
    return !side.lossy_rows.empty() && side.lossy_rows[x] != side.lossy_rows[x - 1];
  });
}

Tempering Absorber::tempering(const Component& component, int x, int y) const {
  Tempering sum;
  for (const int axis : {0, 1}) {
    const auto [side, stratum] = place(axis, component.lattice[axis], axis == 0 ? x : y);
    if (stratum == nullptr || !side->is_passive) continue;
    const double damping = pace(axis) * stratum->sigma / stratum->kappa;
    sum.friction += pace(axis) * stratum->loss;
    sum.may_fold |= side->friction_ratio > 0;
    if (component.direction == axis) {
      sum.loss = pace(axis) * stratum->loss;
    } else {
      sum.backward_friction += side->friction_ratio * damping;
    }
    // The stretch amplifies through the component along the axis. In TM that is an H, so Ez takes the loss
    // instead.
    if (component.direction != 1 - axis && !side->lossy_rows.empty() && side->lossy_rows[axis == 0 ? y : x])
      sum.added_loss += damping;
  }
  sum.friction = quantised(sum.friction);
  sum.backward_friction = quantised(sum.backward_friction);
  return sum;
}

}  // namespace stencilsim::fdtd
