#pragma once

#include "kernels/core/extent.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim {

/// The rows that a reduction sums at once: each row of a 2D grid, and up to 32 of a plane of a volume. So the
/// groups do not depend on how ranks share the planes.
struct RowGroups {
  static constexpr int most_rows = 32;

  Rows rows;
  int plane = 1;

  [[nodiscard]] STENCILSIM_INLINE int per_plane() const { return ceil_div(plane, most_rows); }
  [[nodiscard]] STENCILSIM_INLINE int count() const { return rows.count / plane * per_plane(); }
  STENCILSIM_INLINE Rows operator[](int group) const {
    const int y = group % per_plane() * most_rows;
    return {rows.first + group / per_plane() * plane + y, plane - y < most_rows ? plane - y : most_rows};
  }
};

}  // namespace stencilsim
