#pragma once

#include <memory>

#include "solver/phase_field/stepping/control.hpp"
#include "solver/phase_field/stepping/dynamics.hpp"

namespace stencilsim::phase_field {

/// A method that takes one step from a state, and leaves that state as it is. A step depends on nothing but
/// its arguments and what serialize() lists.
template <class Real>
class Scheme {
 public:
  virtual ~Scheme() = default;

  /// Prepares to step from a state. Must be called before the first take() from it.
  virtual void start_from(const State<Real>& start, double time) = 0;
  /// Like start_from(), after a step was accepted and the state has been swapped with end().
  virtual void go_on_from(const State<Real>& start, double time) = 0;

  /// Must be called before each take(). Returns the spectral radius.
  virtual double look_ahead(Moment<Real> moment) = 0;
  /// Takes one step, and leaves the result in end().
  virtual void take(const State<Real>& start, double time, double step) = 0;
  virtual Outcome outcome(const State<Real>& start, double end_time, double step) = 0;
  [[nodiscard]] virtual State<Real>& end() = 0;

  /// The longest step whose rounding stays under the tolerance.
  [[nodiscard]] virtual double longest_step(double /*tolerance*/) const { return HUGE_VAL; }
  [[nodiscard]] virtual std::int64_t evaluations() const = 0;
  /// Stores or loads what the scheme remembers of earlier steps.
  virtual void serialize(const Archive& /*archive*/) {}
};

/// The states that RKC needs beside the one that it steps.
inline constexpr int rkc_states = 5;

template <class Real>
std::unique_ptr<Scheme<Real>> make_rkc(const Workspace<Real>& space, Dynamics<Real>& dynamics,
                                       Control<Real>& control, std::size_t fields);

}  // namespace stencilsim::phase_field
