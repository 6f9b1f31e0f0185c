#pragma once

#include "solver/output/summary.hpp"
#include "solver/phase_field/stepping/scheme.hpp"

namespace stencilsim::phase_field {

/// Times this close, relative to their size, differ only by rounding.
inline constexpr double same_instant = 1e-13;

/// What every integrator works with. The first three have to outlive it.
template <class Real>
struct IntegratorParts {
  const Workspace<Real>& space;
  /// Null for a Scheme that needs none.
  Dynamics<Real>* dynamics;
  Control<Real>& control;
  State<Real> state;
  /// What a checkpoint calls each field of the state.
  std::vector<std::string> names;
};

/// Advances a state in time, and lands exactly on each time that is asked for.
template <class Real>
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// See Model::advance_toward().
  virtual bool advance_toward(double stop, int effort) = 0;
  [[nodiscard]] virtual Counters counters() const = 0;
  /// The state at the stop that was last reached.
  [[nodiscard]] virtual const State<Real>& state() const = 0;
  virtual void serialize(const Archive& archive) = 0;
};

/// The states that Euler needs beside the one that it steps.
constexpr int euler_states(bool watches_stiffness) { return watches_stiffness ? 3 : 1; }

/// choose_step(the first moment) gives the step.
template <class Real>
std::unique_ptr<Integrator<Real>> make_euler(IntegratorParts<Real> parts,
                                             const std::function<double(Moment<Real>)>& choose_step);

template <class Real>
std::unique_ptr<Integrator<Real>> make_fixed_step(IntegratorParts<Real> parts,
                                                  std::unique_ptr<Scheme<Real>> scheme, double step);

template <class Real>
std::unique_ptr<Integrator<Real>> make_adaptive_step(IntegratorParts<Real> parts,
                                                     std::unique_ptr<Scheme<Real>> scheme, double tolerance);

}  // namespace stencilsim::phase_field
