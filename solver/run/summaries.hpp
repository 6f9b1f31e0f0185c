#pragma once

#include "solver/run/case.hpp"
#include "solver/run/request.hpp"
#include "solver/run/sink.hpp"

namespace stencilsim {

/// What is known of a run before it begins.
Summary blank_summary(const Case& job, Device& device);

/// Tells the sink why a run has ended. If that fails too, it is only noted.
void end_in_failure(Sink& sink, Summary summary, const std::exception& failure, const Tell& note);

}  // namespace stencilsim
