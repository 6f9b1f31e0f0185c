// What cannot work with a Kerr effect, since it rests on the superposition of waves.
#pragma once

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// Reports the keys, sources and monitors that need linear materials, and then throws AlreadyReported.
void check_kerr_limits(const Value& root, const Space& space, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
