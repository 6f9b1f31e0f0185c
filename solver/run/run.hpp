// One case, from its set-up to its summary.
#pragma once

#include "solver/run/case.hpp"
#include "solver/run/request.hpp"
#include "solver/run/sink.hpp"

namespace stencilsim {

/// Returns with the status `finished` or `stopped`. The sink gets nothing until the model stands on the
/// device. From then on it learns how the run ended, also if this throws. A case may be run again and again,
/// but not by two threads at once.
Summary run_case(const Case& job, Device& device, Sink& sink, const RunRequest& request = {});

}  // namespace stencilsim
