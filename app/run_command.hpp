#pragma once

#include "app/command_line.hpp"

namespace stencilsim::app {

/// stencilsim CASE [KEY=VALUE ...]
void run_command(const RunOptions& options);

}  // namespace stencilsim::app
