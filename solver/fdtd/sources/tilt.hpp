// A line's modes are those of a guide that crosses it at a right angle.
#pragma once

#include "solver/fdtd/sources/guide.hpp"

namespace stencilsim::fdtd {

/// Throws if the guide that carries this mode crosses the line at such a slant that the powers would be
/// wrong.
void require_square_crossing(const Value& keys, const Guide& guide, const Mode& mode);

}  // namespace stencilsim::fdtd
