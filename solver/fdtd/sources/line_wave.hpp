// A plane wave from a line across the whole grid.
#pragma once

#include <optional>

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// Whether a source is a `plane-wave` from a line with an `angle`. False for one that has errors.
bool sets_bloch(const Value& source);

/// The Bloch vector that such sources set, if the case has any. Throws InputError if they disagree, or if the
/// case has a `bloch` of its own.
std::optional<Bloch> bloch_of_line_waves(const Value& root, const Space& space);

}  // namespace stencilsim::fdtd
