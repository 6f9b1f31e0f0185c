// What a stencil finds beyond the grid.
#pragma once

#include <cstdint>

namespace stencilsim {

struct Side {
  enum class Kind : std::uint8_t { periodic, untouched, fixed, mirrored };

  Kind kind = Kind::periodic;
  double value = 0;

  /// The opposite side has to be so too.
  static constexpr Side periodic() { return {}; }
  /// Cells whose stencil would cross it are left to the caller, and keep their values.
  static constexpr Side untouched() { return {Kind::untouched}; }
  /// Every cell beyond it has this value.
  static constexpr Side fixed(double value) { return {Kind::fixed, value}; }
  /// The mirror lies between cells: cell -1 is cell 0, and cell -2 is cell 1.
  static constexpr Side mirrored() { return {Kind::mirrored}; }
};

/// x grows to the east, and y to the north.
struct Sides {
  Side west = {};
  Side east = {};
  Side south = {};
  Side north = {};

  static constexpr Sides all(Side side) { return {side, side, side, side}; }
};

}  // namespace stencilsim
