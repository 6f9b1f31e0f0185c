#pragma once

#include "app/commands/commands.hpp"

namespace stencilsim::app {

/// Reads the command line, and does what it says. Throws InputError if it is wrong.
ExitStatus dispatch(int count, const char* const* arguments, const Join& join);

}  // namespace stencilsim::app
