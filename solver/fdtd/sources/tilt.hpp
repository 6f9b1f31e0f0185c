// Finds the direction in which a guide crosses a line.
#pragma once

#include "solver/fdtd/sources/guide.hpp"

namespace stencilsim::fdtd {

/// The Guide::slope() of what carries the modes of these orders, or 0 if none is guided. `guide` must not be
/// tilted yet. Throws if the line's modes cannot be made those of a straight guide.
double find_slope(const Value& keys, const Guide& guide, std::span<const int> orders,
                  KnownModes* known = nullptr);

}  // namespace stencilsim::fdtd
