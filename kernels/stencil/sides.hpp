// Boundary conditions: what a stencil finds beyond the grid.
#pragma once

#include <cstdint>

namespace stencilsim {

struct Side {
  enum class Kind : std::uint8_t { periodic, untouched, fixed, mirrored };

  Kind kind = Kind::periodic;
  double value = 0;

  /// The grid wraps around. The opposite side must be periodic too.
  static constexpr Side periodic() { return {}; }
  /// Cells whose stencil would cross the side keep their values, which the caller may set.
  static constexpr Side untouched() { return {Kind::untouched}; }
  /// Every cell beyond the side has this value (a Dirichlet condition).
  static constexpr Side fixed(double value) { return {Kind::fixed, value}; }
  /// The side is a mirror between cells: cell -1 equals cell 0, and cell -2 equals cell 1 (a Neumann
  /// condition).
  static constexpr Side mirrored() { return {Kind::mirrored}; }
};

/// x grows to the east, y to the north, and z upward. A 2D grid has nothing below or above.
struct Sides {
  Side west = {};
  Side east = {};
  Side south = {};
  Side north = {};
  Side below = {};
  Side above = {};

  static constexpr Sides all(Side side) { return {side, side, side, side, side, side}; }
};

}  // namespace stencilsim
