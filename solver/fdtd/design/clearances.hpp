#pragma once

#include "solver/fdtd/stepping/study.hpp"

namespace stencilsim::fdtd {

/// Refuses the sources and monitors that would take the materials of the design region for fixed.
void check_clearances(const Value& root, const Study& study, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
