#pragma once

#include <vector>

#include "solver/geometry/gds/library.hpp"

namespace stencilsim::gds {

/// Convex pieces that together cover a path. Its corners are mitred, and those sharper than a right angle are
/// cut off half a width beyond their point. `magnification` is that of its cell.
std::vector<Corners> path_pieces(Corners spine, const Pen& pen, double magnification);

/// An upper bound on the number of corners that path_pieces() gives.
double path_corner_count(const Corners& spine, const Pen& pen);

}  // namespace stencilsim::gds
