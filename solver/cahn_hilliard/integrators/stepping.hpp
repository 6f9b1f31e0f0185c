// The `time` key of Cahn-Hilliard, and the choice of an integrator.
#pragma once

#include <optional>
#include <string>

#include "solver/cahn_hilliard/physics/scales.hpp"

namespace stencilsim::cahn_hilliard {

struct Stepping {
  /// One of rkc, etdrk4, euler or auto.
  std::string method;
  double end = 0;
  std::optional<double> step;
  double tolerance = 0;
  /// The case's `time` key, kept so that a step can be refused once the initial field is known.
  Value keys;
};

schema::Key time_key();

Stepping read_stepping(const Value& time);
/// Refuses a method that cannot solve this equation.
void check_method(const Stepping& stepping, const Physics& physics, Diagnostics& diagnostics);

/// Replaces auto by a method, gives euler its step, and refuses a step that is unstable. `obstacle` says why
/// the device cannot transform the whole grid, if so; auto then avoids etdrk4 where it can.
Stepping settle(Stepping stepping, const Scales& scales, const std::optional<std::string>& obstacle,
                Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
