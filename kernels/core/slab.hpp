#pragma once

#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim {

/// The rim of the engines' deepest usual round, and so the rows that a rank keeps of each neighbour.
inline constexpr int usual_halo = 16;

/// The rows of a periodic grid that are stored in one place: its own and, on either side, a halo of copies.
/// Stored rows are counted from the start of the southern halo.
struct Slab {
  Rows own;
  int halo = 0;
  /// The grid's height.
  int period = 0;
  /// The rows of one plane of a volume, or else 1. A slab and its halo are whole planes.
  int plane = 1;

  static Slab whole(int height) { return {{0, height}, 0, height}; }
  /// One of several slabs that differ by a plane at most. A single slab has no halo.
  static Slab part_of(int height, int part, int parts, int halo, int plane = 1);

  /// The stored rows as rows of the grid, not wrapped into it.
  [[nodiscard]] Rows stored() const { return {own.first - halo, own.count + 2 * halo}; }
  [[nodiscard]] bool is_whole() const { return halo == 0 && own.count == period; }
  [[nodiscard]] Rows own_as_stored() const { return {halo, own.count}; }
  [[nodiscard]] int grid_row(int stored_row) const { return wrapped(stored().first + stored_row, period); }

  struct Copy {
    Rows of_grid;
    int stored_row;
  };
  /// Every place where the slab stores some of these rows. A deep halo may hold a row more than once.
  [[nodiscard]] std::vector<Copy> copies_of(Rows rows) const;
};

}  // namespace stencilsim
