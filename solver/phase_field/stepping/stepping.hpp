// The `time` key of a phase field.
#pragma once

#include <optional>
#include <string>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"

namespace stencilsim::phase_field {

struct Stepping {
  /// One of rkc, etdrk4, euler or auto.
  std::string method;
  double end = 0;
  std::optional<double> step;
  double tolerance = 0;
  /// The case's `time` key, kept so that a step can be refused once the initial field is known.
  Value keys;
};

/// `scale` says what the tolerance is relative to.
schema::Key time_key(const std::vector<std::string>& methods, const std::string& scale);

Stepping read_stepping(const Value& time);
/// In words, for `check`.
std::string describe_stepping(const Stepping& stepping);
/// Whether no estimate of the error controls the step.
bool has_fixed_step(const Stepping& stepping, bool is_noisy);
/// Refuses a method that thermal noise rules out, and warns of a tolerance that has no effect.
void check_stepping(const Stepping& stepping, bool is_noisy, Diagnostics& diagnostics);

}  // namespace stencilsim::phase_field
