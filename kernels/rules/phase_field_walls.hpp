// What a cell of a phase field knows of the walls around it.
#pragma once

#include "kernels/core/portable.hpp"

namespace stencilsim::rules {

enum WallFlag : unsigned {
  closed_west = 1,
  closed_east = 2,
  closed_south = 4,
  closed_north = 8,
  /// The cell's centre is outside. Such a cell is closed all round and has no material, unless a sliver of it
  /// is inside.
  outside_domain = 16,
  no_material = 32,
};

/// The faces are counted west, east, south and north.
template <int Dx, int Dy>
inline constexpr int face_toward = Dx != 0 ? (Dx + 1) / 2 : (Dy + 5) / 2;

/// An entry of the `walls` field, which carries WallFlags.
template <class Real>
struct Wall {
  Real entry;

  [[nodiscard]] STENCILSIM_INLINE bool has(unsigned flags) const { return (tag_in(entry) & flags) == flags; }
  [[nodiscard]] STENCILSIM_INLINE bool is_empty() const { return has(no_material); }
  template <int Dx, int Dy>
  [[nodiscard]] STENCILSIM_INLINE bool closes() const {
    return (tag_in(entry) & 1U << face_toward<Dx, Dy>) != 0;
  }
};

}  // namespace stencilsim::rules
