// The rules that are built on a Cahn-Hilliard equation: its explicit integrators, and what they need.
#pragma once

#include "kernels/core/philox.hpp"
#include "kernels/rules/cahn_hilliard.hpp"

namespace stencilsim::rules {

/// The potential of a state, for output.
template <class Equation>
struct PotentialOf : Equation {
  static constexpr auto fields = [] {
    auto specs = Equation::fields_with(Role::constant);
    specs[CahnHilliardLayout::potential].role = Role::result;
    return specs;
  }();
  struct Potential : Equation::template PotentialPass<> {};
  using Passes = std::tuple<Potential>;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    this->set_potential(cell);
  }
};

/// The right-hand side at a state.
template <class Equation>
struct RateOf : Equation {
  enum { result = Equation::common_fields };
  static constexpr auto fields = Equation::fields_with(Role::constant, Role::result);
  struct Potential : Equation::template PotentialPass<> {};
  struct Transport : Equation::template TransportPass<Writes<result>> {};
  using Passes = std::tuple<Potential, Transport>;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    this->set_potential(cell);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[result] = this->rate(cell);
  }
};

template <class Equation>
struct EulerStep : Equation {
  static constexpr const char* name = Equation::is_bare ? "euler" : "";
  static constexpr int c = Equation::c;
  static constexpr auto fields = Equation::fields_with(Role::state);
  struct Potential : Equation::template PotentialPass<> {};
  struct Transport : Equation::template TransportPass<Writes<c>> {};
  using Passes = std::tuple<Potential, Transport>;

  /// dt·M₀·U/dx².
  typename Equation::Real scaled_step;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    this->set_potential(cell);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell[c] = fused(scaled_step, this->rate(cell), cell[c]);
  }
};

/// A stage's change from the step's start is this mix of the last two stages' changes and of two rates. On
/// changes, weights that do not quite sum to one cannot make the mass drift.
template <class Real>
struct alignas(16) RkcWeights {
  Real last;
  Real older;
  Real rate;
  Real start_rate;

  STENCILSIM_INLINE void advance(Real& c, Real& older_change, Real rate_now, Real start,
                                 Real rate_at_start) const {
    const Real last_change = c - start;
    const Real change = fused(last, last_change, fused(older, older_change, start_rate * rate_at_start));
    older_change = last_change;
    c = start + fused(rate, rate_now, change);
  }
};

/// One stage of a Runge-Kutta-Chebyshev step.
template <class Equation>
struct RkcStage : Equation {
  static constexpr const char* name = Equation::is_bare ? "rkc" : "";
  static constexpr int c = Equation::c;
  enum { older_change = Equation::common_fields, start, start_rate };
  static constexpr auto fields =
      Equation::fields_with(Role::state, Role::state, Role::constant, Role::constant);
  struct Potential : Equation::template PotentialPass<> {};
  struct Transport : Equation::template TransportPass<Writes<c, older_change>> {};
  using Passes = std::tuple<Potential, Transport>;

  /// One for each stage, with the scaled step in those of the rates.
  using StepValues = RkcWeights<typename Equation::Real>;
  const StepValues* step_values;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    this->set_potential(cell);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    cell.of_step.advance(cell[c], cell[older_change], this->rate(cell), cell[start], cell[start_rate]);
  }
};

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

/// Euler with thermal noise, which each open face moves between its two cells. A step takes the mean of its
/// own draw and the next one's (Leimkuhler and Matthews). That gives every wave of a linear problem its exact
/// variance at any stable step, where Euler-Maruyama's grows without bound toward the limit.
template <class Equation>
struct NoisyStep : Equation {
  using Real = typename Equation::Real;
  static constexpr int c = Equation::c;
  enum { kick_east = Equation::common_fields, kick_north };
  static constexpr auto fields = Equation::fields_with(Role::state, Role::scratch, Role::scratch);
  struct Potential : Equation::template PotentialPass<kick_east, kick_north> {};
  struct Transport
      : Equation::template TransportPass<Writes<c>, At<kick_east, -1, 0>, At<kick_north, 0, -1>> {};
  using Passes = std::tuple<Potential, Transport>;

  Real scaled_step;
  /// Along x and y.
  DrawWeights<Real> weights[2];
  FaceNoise noise;

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    this->set_potential(cell);
    const FaceNoise::Draw now = noise.draw(cell.x, cell.y, cell.step);
    const FaceNoise::Draw next = noise.draw(cell.x, cell.y, cell.step + 1);
    cell[kick_east] = weights[0](now.east, next.east);
    cell[kick_north] = weights[1](now.north, next.north);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(Transport /*pass*/, Cell& cell) const {
    const Real along_x =
        moved<-1, 0>(cell, neighbour<kick_east, -1, 0>(cell)) - moved<1, 0>(cell, cell[kick_east]);
    const Real along_y =
        moved<0, -1>(cell, neighbour<kick_north, 0, -1>(cell)) - moved<0, 1>(cell, cell[kick_north]);
    cell[c] += fused(scaled_step, this->rate(cell), along_x + along_y);
  }

 private:
  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real moved(const Cell& cell, Real kick) {
    if constexpr (Equation::mobility_varies) {
      kick *= std::sqrt(Real{0.5} * Equation::template twice_face_mobility<Dx, Dy>(cell));
    }
    return Equation::template at_face<Dx, Dy>(cell, kick, 0);
  }
};

}  // namespace stencilsim::rules
