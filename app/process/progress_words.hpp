#pragma once

#include <string>

#include "solver/output/summary.hpp"

namespace stencilsim::app {

/// Formats a duration, as in "12.3 s", "4 min 05 s" or "2 h 10 min".
std::string describe_seconds(double seconds);

/// Formats a rate, as in "1.52 Gcell/s".
std::string describe_rate(double cells_per_second);
/// The time and the rate of a run or, for a design, its iteration and objective.
std::string describe_progress(const Summary& summary);

}  // namespace stencilsim::app
