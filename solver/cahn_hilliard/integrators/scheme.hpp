#pragma once

#include <memory>
#include <optional>

#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::cahn_hilliard {

/// A method that takes one step from a state, and leaves that state as it is. A step depends on nothing but
/// its arguments and what serialize() lists.
template <class Real>
class Scheme {
 public:
  struct Outcome {
    /// The local error, as a root mean square over the domain.
    double error;
    Range range;
    /// `lag` is the relative error of the pattern's speed, for schemes whose `error` misses it. `change` is
    /// the root mean square of the step's change of c.
    double lag = 0;
    double change = 0;
  };

  virtual ~Scheme() = default;

  /// Prepares to step from a state. Must be called before the first take() from it.
  virtual void start_from(const Field<Real>& start) = 0;
  /// Like start_from(), after a step was accepted and the state has been swapped with end().
  virtual void go_on_from(const Field<Real>& start) = 0;

  /// Takes one step, and leaves the result in end(). c is expected to stay within `values` meanwhile.
  virtual void take(const Field<Real>& start, double step, Range values) = 0;
  virtual Outcome outcome(const Field<Real>& start, double step) = 0;
  [[nodiscard]] virtual Field<Real>& end() = 0;

  /// The longest step whose rounding stays under the tolerance.
  [[nodiscard]] virtual double longest_step(Range /*values*/, double /*tolerance*/) const { return HUGE_VAL; }
  [[nodiscard]] virtual std::int64_t evaluations() const = 0;
  /// Stores or loads what the scheme remembers of earlier steps.
  virtual void serialize(const Archive& /*archive*/) {}
};

/// The number of fields that each scheme needs beside the state.
inline constexpr int rkc_fields = 5;
inline constexpr int etdrk4_fields = 15;

template <class Real>
std::unique_ptr<Scheme<Real>> make_rkc(const Workspace<Real>& space, RightHandSide<Real>& equation);

template <class Real>
std::unique_ptr<Scheme<Real>> make_etdrk4(const Workspace<Real>& space);

}  // namespace stencilsim::cahn_hilliard
