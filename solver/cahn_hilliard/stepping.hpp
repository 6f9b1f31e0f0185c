// The `time` key of Cahn-Hilliard.
#pragma once

#include <optional>
#include <string>

#include "solver/case/schema.hpp"
#include "solver/case/value.hpp"

namespace stencilsim::cahn_hilliard {

struct Stepping {
  /// rkc or euler.
  std::string method;
  double end = 0;
  std::optional<double> step;
  double tolerance = 0;
  /// For refusing a step once the initial field is known.
  Value keys;
};

schema::Key time_key();

Stepping read_stepping(const Value& time, Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
