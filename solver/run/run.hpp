// One case, from its set-up to its summary.
#pragma once

#include "solver/run/case.hpp"
#include "solver/run/request.hpp"

namespace stencilsim {

/// Throws InputError if the run could not have its folder, or not resume there. It changes nothing, and needs
/// no device.
void check_folder(const Case& job, const RunRequest& request);

/// Nothing is written until the model stands on the device. From then on, summary.json tells how the run
/// ended, also if this throws. It returns with the status `finished` or `stopped`.
Summary run_case(const Case& job, Device& device, const RunRequest& request);

}  // namespace stencilsim
