// A stencil's boundary conditions, for all devices.
#pragma once

#include "kernels/core/extent.hpp"
#include "kernels/core/portable.hpp"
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

  /// Reflects an index at the sides until it is inside. With `heeds_fixed`, an index beyond a fixed side
  /// stays there.
  [[nodiscard]] STENCILSIM_INLINE int folded(int i, bool heeds_fixed) const {
    while (is_beyond(i) && !(heeds_fixed && (i < 0 ? low : high) == Side::Kind::fixed))
      i = i < 0 ? -1 - i : 2 * size - 1 - i;
    return i;
  }
};

/// Where a cell's value comes from: from the cell (x, y), which is not yet wrapped along periodic axes, or
/// from a fixed side.
template <class Real>
struct Origin {
  int x;
  int y;
  bool is_fixed;
  Real value;
};

/// A whole grid, as one stencil sees it.
template <class Real>
struct Domain {
  Axis<Real> along_x;
  Axis<Real> along_y;
  /// How far a change can travel in one step. A mirror reverses the direction of reads, so the reach is
  /// symmetric along an axis that is not periodic.
  Margin reach;
  /// The cells that the formula is applied to. The region is unbounded along a periodic axis.
  Region updated;

  /// Throws std::invalid_argument for a lone periodic side, or a reach that is negative.
  static Domain of(Extent extent, Margin reach, const Sides& sides);

  /// Where an input's value at (x, y) comes from. Fixed values apply only to input 0, the stencil's own
  /// field; the constants are mirrored at such sides.
  [[nodiscard]] STENCILSIM_INLINE Origin<Real> origin_of(int input, int x, int y) const {
    x = along_x.folded(x, input == 0);
    y = along_y.folded(y, input == 0);
    if (along_x.is_beyond(x)) return {x, y, true, x < 0 ? along_x.low_value : along_x.high_value};
    return {x, y, along_y.is_beyond(y), y < 0 ? along_y.low_value : along_y.high_value};
  }
};

}  // namespace stencilsim::detail
