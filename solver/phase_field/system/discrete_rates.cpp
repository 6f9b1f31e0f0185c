// The terms of a field's rate, and its thermal noise.
#include "kernels/expression/derivative.hpp"
#include "solver/phase_field/system/discrete_system.hpp"

namespace stencilsim::phase_field {

using expression::Op;
using Kind = Symbol::Kind;

/// Third-order upwind fluxes. Unlike central ones they damp the shortest waves, which RKC needs.
Expr DiscreteSystem::advection(int field) {
  const Expr u = system_.field(field);
  const auto reconstructed = [&](int face) {
    const auto toward = [&](int other) { return outward_difference(other, u, symbols_.constant(1)); };
    return u + (1.0 / 6) * (2 * toward(face) - toward(opposite(face)));
  };
  const auto upwind = [&](Expr speed, Expr inside, Expr outside) {
    return apply(Op::max, speed, zero()) * inside + apply(Op::min, speed, zero()) * outside;
  };
  Expr sum = zero();
  for (int axis = 0; const Expr velocity : system_.fields[field].velocity) {
    const auto speed = [&](int face) {
      return outward(face) * differences_.at_face(face, discrete(velocity));
    };
    const int high = high_face(axis);
    const Expr coming = differences_.beyond(high, reconstructed(low_face(axis)));
    Expr gain = differences_.gain(
        axis, differences_.aperture(high) * upwind(speed(high), reconstructed(high), coming));
    for (const int face : {low_face(axis), high})
      gain =
          plus(gain, over_held(face, u, [&](int, Expr rise) { return -upwind(speed(face), u, u + rise); }));
    sum = plus(sum, differences_.as_density(gain, axis++));
  }
  return sum;
}

Expr DiscreteSystem::transit_rate(int field) {
  Expr sum = zero();
  for (int axis = 0; const Expr velocity : system_.fields[field].velocity)
    sum = plus(sum, apply(Op::abs, discrete(velocity)) / differences_.spacing(axis++));
  return sum;
}

Expr DiscreteSystem::local_rate(int field) {
  const FieldLaw& law = system_.fields[field];
  std::array<std::optional<Expr>, wall_count> fluxes;
  std::ranges::transform(law.walls, fluxes.begin(), &WallCondition::flux);
  Expr sum = law.rate ? discrete(*law.rate) : zero();
  if (law.relaxes) sum = plus(sum, -discrete(*law.relaxes) * system_.mu(field));
  return plus(plus(sum, advection(field)), along_walls(fluxes));
}

Expr DiscreteSystem::rate(int field) {
  Expr sum = zero();
  const std::vector<FieldLaw::Drive>& drives = system_.fields[field].conserved;
  for (const auto [mobility, driver] : drives)
    sum = plus(sum, symbols_.make(drives.size() > 1 ? Kind::cross_diffuse : Kind::inner_diffuse, 0,
                                  {discrete(mobility), system_.mu(driver)}));
  return unless_empty(plus(sum, local_rate(field)));
}

/// A step takes the mean of its own draw and the next one's (Leimkuhler and Matthews). That gives every wave
/// of a linear problem its exact variance at any stable step, where Euler-Maruyama's grows without bound
/// toward the limit. The variance is 2·kT·step over the cell's volume.
Expr DiscreteSystem::kick(int stream, int which) {
  const auto draw = [&](int steps_ahead) {
    return symbols_.make(Kind::draw, 4 * stream + 2 * steps_ahead + which);
  };
  const Expr variance =
      symbols_.graph().argument("noise.variance", 2 * system_.thermal_noise / mesh_.cell_volume());
  return apply(Op::sqrt, variance) *
         (symbols_.make(Kind::number, own_draw) * draw(0) + symbols_.make(Kind::number, next_draw) * draw(1));
}

/// What may move of an amount, from a cell into the one beyond a face.
Expr DiscreteSystem::confined(Expr amount, int field, int face) {
  const std::optional<Confinement>& bounds = system_.fields[field].confinement;
  if (!bounds) return amount;
  expression::Graph& graph = symbols_.graph();
  const auto room = [&](Expr giver, Expr taker) {
    const Expr distance = apply(Op::min, giver - graph.argument("confinement.low", bounds->low),
                                graph.argument("confinement.high", bounds->high) - taker);
    return bounds->share * apply(Op::positive_part, distance);
  };
  const Expr own = differences_.here(system_.field(field));
  const Expr other = differences_.beyond(face, system_.field(field));
  return apply(Op::max, apply(Op::min, amount, room(own, other)), -room(other, own));
}

Expr DiscreteSystem::noisy_change(int field) {
  const FieldLaw& law = system_.fields[field];
  const Expr step = symbols_.make(Kind::number, step_length);
  const auto root = [](Expr value) {
    const auto [factor, rest] = factor_and_rest(value);
    return apply(Op::sqrt, factor) * apply(Op::sqrt, apply(Op::positive_part, rest));
  };
  Expr change = times(step, local_rate(field));
  if (law.relaxes) {
    const Expr mobility = differences_.over_capacity(discrete(*law.relaxes));
    // Sampling exp(−F/kT) needs the drift kT·∂L/∂u. The overlap of successive draws brings a quarter of it.
    const Expr drift =
        symbols_.graph().argument("noise.drift", 0.75 * system_.thermal_noise / mesh_.cell_volume());
    change = change + root(mobility) * kick(2 * field + 1, 0);
    change = plus(change, times(step * drift, derivative(mobility, system_.field(field))));
  }
  for (int axis = 0; axis < mesh_.dimensions() && !law.conserved.empty(); ++axis) {
    const int face = high_face(axis);
    const auto [factor, rest] = factor_and_rest(discrete(law.conserved.front().mobility));
    const Expr mobility = factor * (differences_.aperture(face) * differences_.in_series(face, rest));
    const Expr spacing = differences_.spacing(axis);
    // The faces along z take the number that `relaxes` leaves over.
    const Expr leaving =
        root(mobility) * (axis < 2 ? kick(2 * field, axis) : kick(2 * field + 1, 1)) / spacing -
        step * mobility * differences_.difference(face, system_.mu(field)) / (spacing * spacing);
    change =
        plus(change, differences_.over_capacity(differences_.gain(axis, confined(leaving, field, face))));
  }
  return unless_empty(change);
}

}  // namespace stencilsim::phase_field
