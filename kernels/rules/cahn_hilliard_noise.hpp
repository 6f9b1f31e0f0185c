// The Cahn-Hilliard equation with thermal noise.
#pragma once

#include "kernels/core/philox.hpp"
#include "kernels/rules/cahn_hilliard.hpp"

namespace stencilsim::rules {

/// The random numbers of a cell's east and north faces. Each is the sum of four uniform ones, which is normal
/// enough for a method of this order, and has the same bits on every device.
struct FaceNoise {
  static constexpr int largest_part = 0xFFFF;
  /// The variance of one step's draw.
  static constexpr double variance = 4.0 * largest_part * (largest_part + 2) / 12;

  std::uint64_t seed;
  /// The number of the advance's first step in the whole run.
  std::uint64_t first_step;
  /// AxisTables of the wrapped coordinates.
  const std::uint32_t* column;
  const std::uint32_t* row;

  struct Draw {
    int east;
    int north;
  };

  /// Number 0 of each stream belongs to the initial field.
  [[nodiscard]] STENCILSIM_INLINE Draw draw(int x, int y, int step) const {
    const RandomWords random = philox(seed, std::uint64_t{row[y]} << 32 | column[x], first_step + step + 1);
    const auto halves = [](std::uint32_t word) {
      return static_cast<int>((word >> 16) + (word & largest_part)) - largest_part;
    };
    return {halves(random.word[0]) + halves(random.word[1]), halves(random.word[2]) + halves(random.word[3])};
  }
};

/// What a step's own draw and the next one's move across a face, at the mobility M₀.
template <class Real>
struct DrawWeights {
  Real own;
  Real next;

  /// `variance` is that of the amount which the equation moves in a whole step. With these weights, a part of
  /// a step keeps the waves' variances as a whole one does.
  static DrawWeights of(double variance, double part) {
    const double half = std::sqrt(variance / FaceNoise::variance) / 2;
    return {static_cast<Real>(half * part), static_cast<Real>(half * std::sqrt(part * (2 - part)))};
  }
  STENCILSIM_INLINE Real operator()(int own_draw, int next_draw) const {
    return fused(own, static_cast<Real>(own_draw), next * static_cast<Real>(next_draw));
  }
};

/// Keeps c from the singular ends of a free energy. exp(−F/kT) does not vanish at the end of a logarithm, so
/// no step is short enough for that by itself.
template <class Real>
struct Confinement {
  /// Infinite where f is not singular.
  Real low;
  Real high;
  /// The share of a cell's way to an end that one face may move. Four faces together must not go all of it.
  Real share;

  /// What may move of an amount, from a cell into the one beyond.
  STENCILSIM_INLINE Real operator()(Real amount, Real c, Real beyond) const {
    const Real most = room(c, beyond);
    const Real least = -room(beyond, c);
    amount = amount > most ? most : amount;
    return amount < least ? least : amount;
  }

 private:
  [[nodiscard]] STENCILSIM_INLINE Real room(Real giver, Real taker) const {
    const Real distance = giver - low < high - taker ? giver - low : high - taker;
    return distance > 0 ? share * distance : 0;
  }
};

/// Euler with thermal noise, which each open face moves between its two cells. A step takes the mean of its
/// own draw and the next one's (Leimkuhler and Matthews). That gives every wave of a linear problem its exact
/// variance at any stable step, where Euler-Maruyama's grows without bound toward the limit.
template <class Equation>
struct NoisyStep : Equation {
  using Real = typename Equation::Real;
  static constexpr int c = Equation::c;
  static constexpr int potential = Equation::potential;
  /// After the second pass, these two fields hold what leaves the cell through those faces.
  static constexpr int east_face = Equation::east_face;
  static constexpr int north_face = Equation::north_face;
  static constexpr auto fields = [] {
    if constexpr (Equation::mobility_varies) {
      return Equation::fields_with(Role::state);
    } else {
      return Equation::fields_with(Role::state, Role::scratch, Role::scratch);
    }
  }();
  static_assert(fields.size() == north_face + 1);
  using Potential = typename Equation::Potential;
  struct Faces : Pass<Writes<east_face, north_face>, At<c, 1, 0>, At<c, 0, 1>, At<potential, 1, 0>,
                      At<potential, 0, 1>> {};
  struct Balance : Pass<Writes<c>, At<east_face, -1, 0>, At<north_face, 0, -1>> {};
  using Passes = std::tuple<Potential, Faces, Balance>;

  Real scaled_step;
  /// The weights for faces along x and along y.
  DrawWeights<Real> weights[2];
  FaceNoise noise;
  Confinement<Real> confinement;

  using Equation::apply;
  template <class Cell>
  STENCILSIM_INLINE void apply(Faces /*pass*/, Cell& cell) const {
    const FaceNoise::Draw now = noise.draw(cell.x, cell.y, cell.step);
    const FaceNoise::Draw next = noise.draw(cell.x, cell.y, cell.step + 1);
    cell[east_face] = leaving<1, 0>(cell, scaled_step, weights[0](now.east, next.east));
    cell[north_face] = leaving<0, 1>(cell, scaled_step * this->aspect, weights[1](now.north, next.north));
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Balance /*pass*/, Cell& cell) const {
    const Real gained = (neighbour<east_face, -1, 0>(cell) - cell[east_face]) +
                        (neighbour<north_face, 0, -1>(cell) - cell[north_face]);
    cell[c] +=
        fused(scaled_step * this->damping, this->below_mean(cell), Equation::over_capacity(cell, gained));
  }

 private:
  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE Real leaving(const Cell& cell, Real step, Real kick) const {
    if constexpr (Equation::mobility_varies) kick *= std::sqrt(cell[Dx != 0 ? east_face : north_face]);
    if constexpr (Cell::has(Equation::cut))
      kick *= std::sqrt(1 - Cut<Real>{cell[Equation::cuts]}.template covered<Dx, Dy>());
    const Real amount = fused(-step, Equation::template flux_from<Dx, Dy>(cell), kick);
    return Equation::template at_face<Dx, Dy>(cell, confinement(amount, cell[c], neighbour<c, Dx, Dy>(cell)),
                                              0);
  }
};

}  // namespace stencilsim::rules
