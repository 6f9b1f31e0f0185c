// The part of the `time` key that all models share.
#pragma once

#include <cstdint>
#include <optional>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"

namespace stencilsim {

/// The keys `end`, `steps` and `step`.
schema::Keys duration_keys();

/// The end time that the case asks for. `step` is the time step, if that is fixed.
double read_end(const Value& time, std::optional<double> step);

/// The first step at or past a time, allowing for rounding.
std::int64_t steps_to_reach(double time, double step);

}  // namespace stencilsim
