#pragma once

#include "solver/phase_field/stepping/rkc_weights.hpp"
#include "solver/phase_field/stepping/workspace.hpp"

namespace stencilsim::phase_field {

template <class Real>
struct RkcFields {
  const State<Real>& start;
  const State<Real>& start_rate;
  State<Real>& end;
  // Scratch.
  State<Real>& spare;
  State<Real>& older;
  State<Real>& older_spare;
};

struct RkcStep {
  double time;
  double length;
  int stages;
  /// Only generated rules take such a step.
  bool is_third_order = false;
};

/// As FieldBinding. More than one step needs a spare.
template <class Real>
struct StateBinding {
  const State<Real>& from;
  State<Real>& to;
  State<Real>* spare = nullptr;

  [[nodiscard]] FieldBinding<Real> of(std::size_t i) const {
    return {&from[i], &to[i], spare != nullptr ? &(*spare)[i] : nullptr};
  }
};

struct EulerSteps {
  /// The number of the first of these steps in the whole run.
  std::int64_t first;
  int count;
  double whole_step;
  /// The share of a whole step. An extra step to an output time is shorter.
  double part = 1;

  [[nodiscard]] double step() const { return whole_step * part; }
};

/// The right-hand side on a grid, and the explicit steps that are fused with it. It hides whether the rules
/// are generated, compiled ahead or spectral.
template <class Real>
class Dynamics {
 public:
  virtual ~Dynamics() = default;

  /// Stored rates are multiples of this.
  [[nodiscard]] virtual double rate_unit() const = 0;
  virtual void rate(const State<Real>& state, double time, State<Real>& out) = 0;
  virtual void euler_steps(StateBinding<Real> state, const EulerSteps& steps) = 0;
  /// The count of steps should be a multiple of this.
  [[nodiscard]] virtual int euler_depth() { return 1; }
  /// Does the set-up that the first stages would.
  virtual void prepare_rkc() {}
  virtual void rkc_stages(const RkcFields<Real>& fields, RkcStep step) = 0;

  /// The first cell that was not finite in a result since the last call, if that is known.
  virtual std::optional<Fault> take_fault() { return std::nullopt; }
};

}  // namespace stencilsim::phase_field
