#pragma once

#include <algorithm>
#include <cmath>

#include "solver/output/archive.hpp"

namespace stencilsim::phase_field {

/// A PI controller: it chooses the next step of a second-order method from the last two errors. With only the
/// last error, the same accuracy would need a three times tighter tolerance.
class StepController {
 public:
  [[nodiscard]] bool has_begun() const { return step_ > 0; }
  void begin_with(double step) { step_ = step; }
  [[nodiscard]] double step() const { return step_; }

  /// Returns whether a step is accepted, and plans the next. `error` is relative to the tolerance, and NaN if
  /// the step failed.
  bool judge(double step, double error) {
    if (!(error <= 1)) {
      step_ = step * (std::isfinite(error) ? std::max(most_shrinking, safety * std::pow(error, -1.0 / 3))
                                           : most_shrinking);
      return false;
    }
    error = std::max(error, negligible);
    const double factor = safety * std::pow(error, -0.7 / 3) * std::pow(previous_error_, 0.4 / 3);
    const double next = step * std::clamp(factor, most_shrinking, most_growth);
    // A step that was shortened to land on an output time says little about the longer one that was planned.
    if (step < step_ / most_growth && factor >= 1) return true;
    step_ = next;
    previous_error_ = error;
    return true;
  }

  void serialize(const Archive& archive) {
    archive.serialize("next_step", step_);
    archive.serialize("previous_error", previous_error_);
  }

 private:
  static constexpr double safety = 0.9;
  static constexpr double most_shrinking = 0.2;
  static constexpr double most_growth = 2;
  static constexpr double negligible = 1e-6;

  double step_ = 0;
  double previous_error_ = 1;
};

}  // namespace stencilsim::phase_field
