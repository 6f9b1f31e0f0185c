// What an integrator has to ask of a model: how stiff it is, which values it admits, and how large an error
// is.
#pragma once

#include "solver/output/archive.hpp"
#include "solver/phase_field/stepping/workspace.hpp"

namespace stencilsim::phase_field {

/// A state from which a step is about to start.
template <class Real>
struct Moment {
  const State<Real>& state;
  const std::vector<Range>& ranges;
  double time;
  /// About how long the step will be.
  double horizon;
  /// States that may be overwritten. Euler has them only if the control watches_stiffness().
  std::array<State<Real>*, 3> idle = {};
};

/// What came of a step.
struct Outcome {
  std::vector<rules::StepError> fields;
  /// `lag` is the relative error of the pattern's speed, for schemes whose local error misses it. `change` is
  /// the root mean square of the step's change.
  double lag = 0;
  double change = 0;
  bool is_third_order = false;

  [[nodiscard]] std::vector<Range> ranges() const {
    std::vector<Range> found;
    for (const rules::StepError& field : fields)
      found.push_back(std::isfinite(field.squares) ? field.values : Range::of(NAN));
    return found;
  }
};

/// An adaptive step.
struct Attempt {
  const std::vector<Range>& before;
  const Outcome& outcome;
  double time;
  double step;
  double spectral_radius;
  double tolerance;
};

template <class Real>
class Control {
 public:
  virtual ~Control() = default;

  /// A bound on the fastest rate of decay during the next step. Asking twice at one moment changes nothing.
  virtual double spectral_radius(const Moment<Real>& moment) = 0;
  /// What accuracy demands of the next adaptive step toward a stop, beside its local error.
  [[nodiscard]] virtual double longest_step(double /*stop*/) const { return HUGE_VAL; }
  /// A time between these two that no adaptive step may pass over.
  [[nodiscard]] virtual std::optional<double> next_turn(double /*from*/, double /*to*/) const {
    return std::nullopt;
  }
  /// Whether a step of this stiffness takes third_order_weights() in place of RKC's.
  [[nodiscard]] virtual bool wants_third_order(double /*stiffness*/) const { return false; }
  [[nodiscard]] virtual bool admits(const std::vector<Range>& ranges) const = 0;
  /// The step's error, over the one that is allowed.
  [[nodiscard]] virtual double relative_error(const Attempt& attempt) const = 0;
  /// To be called after each step of a Scheme.
  virtual void note_step(bool /*is_accepted*/) {}
  /// After a rejected step: why no shorter one will help, if that is so.
  virtual std::optional<std::string> dead_end(const Attempt& attempt) = 0;
  /// Why fixed steps have led to values that are not admitted.
  [[nodiscard]] virtual std::string cause_of_blow_up(const std::vector<Range>& ranges) const = 0;

  /// Whether Euler has to ask now and then if its step is still stable.
  [[nodiscard]] virtual bool watches_stiffness() const { return false; }
  [[nodiscard]] virtual int steps_between_reviews() const { return Fault::last_step; }
  /// A review: whether the step has to be halved. Throws BlowUp if it has been unstable.
  virtual bool must_halve(const Moment<Real>& /*moment*/, double /*step*/) { return false; }
  /// Before output: throws as must_halve() does, but changes nothing.
  virtual void check_euler_step(const Moment<Real>& /*moment*/, double /*step*/) {}

  /// How often it has evaluated the right-hand side itself, to measure the stiffness.
  [[nodiscard]] virtual std::int64_t evaluations() const { return 0; }
  virtual void serialize(const Archive& /*archive*/) {}
};

}  // namespace stencilsim::phase_field
