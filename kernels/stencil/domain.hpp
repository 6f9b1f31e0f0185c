// A stencil's boundary conditions, for all devices.
#pragma once

#include "kernels/core/extent.hpp"
#include "kernels/core/portable.hpp"
#include "kernels/stencil/extent3.hpp"
#include "kernels/stencil/sides.hpp"

namespace stencilsim::detail {

/// The intersection of two regions. Its width or height may be 0.
STENCILSIM_INLINE Region common_part(Region a, Region b) {
  const Rows columns = Rows{a.x, a.width} & Rows{b.x, b.width};
  const Rows rows = Rows{a.y, a.height} & Rows{b.y, b.height};
  return {columns.first, rows.first, columns.count, rows.count};
}

template <class Real>
struct Axis {
  int size;
  Side::Kind low;
  Side::Kind high;
  Real low_value;
  Real high_value;

  [[nodiscard]] STENCILSIM_INLINE bool is_periodic() const { return low == Side::Kind::periodic; }
  [[nodiscard]] STENCILSIM_INLINE bool is_beyond(int i) const {
    return !is_periodic() && (i < 0 || i >= size);
  }
  [[nodiscard]] STENCILSIM_INLINE Real value_beyond(int i) const { return i < 0 ? low_value : high_value; }

  /// Reflects an index at the sides until it is inside. With `heeds_fixed`, an index beyond a fixed side
  /// stays there.
  [[nodiscard]] STENCILSIM_INLINE int folded(int i, bool heeds_fixed) const {
    while (is_beyond(i) && !(heeds_fixed && (i < 0 ? low : high) == Side::Kind::fixed))
      i = i < 0 ? -1 - i : 2 * size - 1 - i;
    return i;
  }
};

/// Where a cell's value comes from: from the cell (x, y, z) or from a fixed side. x and y are not yet
/// wrapped along periodic axes.
template <class Real>
struct Origin {
  int x;
  int y;
  int z;
  bool is_fixed;
  Real value;
};

/// A whole grid, as one stencil sees it.
template <class Real>
struct Domain {
  Axis<Real> along_x;
  Axis<Real> along_y;
  Axis<Real> along_z;
  /// How far a change can travel in one step. A mirror reverses the direction of reads, so the reach is
  /// symmetric along x and y unless they are periodic.
  Margin reach;
  /// The cells that the formula is applied to. They are unbounded along a periodic axis.
  Region updated;
  Rows updated_planes;

  /// Throws std::invalid_argument for a lone periodic side, or a reach that is negative.
  static Domain of(Extent3 extent, Margin reach, const Sides& sides);

  /// Where an input's value at (x, y) comes from. Fixed values apply only to input 0, the stencil's own
  /// field; the constants are mirrored at such sides.
  [[nodiscard]] STENCILSIM_INLINE Origin<Real> origin_of(int input, int x, int y) const {
    x = along_x.folded(x, input == 0);
    y = along_y.folded(y, input == 0);
    if (along_x.is_beyond(x)) return {x, y, 0, true, along_x.value_beyond(x)};
    return {x, y, 0, along_y.is_beyond(y), along_y.value_beyond(y)};
  }
  /// Beyond several fixed sides, the first axis gives the value.
  [[nodiscard]] STENCILSIM_INLINE Origin<Real> origin_of(int input, int x, int y, int z) const {
    const Origin<Real> in_plane = origin_of(input, x, y);
    if (in_plane.is_fixed) return in_plane;
    z = along_z.folded(z, input == 0);
    return {in_plane.x, in_plane.y, wrapped(z, along_z.size), along_z.is_beyond(z), along_z.value_beyond(z)};
  }
};

}  // namespace stencilsim::detail
