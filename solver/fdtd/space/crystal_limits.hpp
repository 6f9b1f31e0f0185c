// What cannot work in a crystal: a material that is anisotropic in the plane, in TE.
#pragma once

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// Reports the sources and monitors that need an isotropic material where a crystal lies, and then throws
/// AlreadyReported.
void check_crystal_limits(const Value& root, const Space& space, Diagnostics& diagnostics);

/// Throws InputError if a crystal with turned axes lies at any of these points of a line.
void refuse_turned_crystal(const Value& keys, const std::vector<YeePoint>& points, const Space& space);

}  // namespace stencilsim::fdtd
