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
  /// Only in a volume.
  closed_below = 64,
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

/// The cells around a node, and which of them no wall keeps apart. Bit a of a corner's number says whether it
/// is the upper one along axis a, and a set of corners has a bit for each.
class Chambers {
 public:
  /// Enters a cell of the domain with its WallFlags. The lower corners come first.
  STENCILSIM_INLINE void add(int corner, unsigned flags) {
    const unsigned closed[]{closed_west, closed_south, closed_below};
    for (int a = 0; a < 3; ++a) {
      if ((corner >> a & 1) != 0 && (inside_ >> (corner ^ 1 << a) & 1) != 0 && (flags & closed[a]) == 0)
        open_downward_[a] |= 1U << corner;
    }
    inside_ |= 1U << corner;
  }

  /// The corners to which a way leads from this one.
  [[nodiscard]] STENCILSIM_INLINE unsigned around(int corner) const {
    unsigned found = inside_ & 1U << corner;
    for (unsigned before = 0; found != before;) {
      before = found;
      for (int a = 0; a < 3; ++a)
        found |= (found & open_downward_[a]) >> (1 << a) | (found << (1 << a) & open_downward_[a]);
    }
    return found;
  }

  /// Adds up measure(its corners) over the chambers.
  template <class Measure>
  [[nodiscard]] STENCILSIM_INLINE double sum(const Measure& measure) const {
    double total = 0;
    unsigned left = inside_;
    STENCILSIM_FEW_REGISTERS
    for (int corner = 0; left != 0; ++corner) {
      if ((left >> corner & 1) == 0) continue;
      const unsigned chamber = around(corner);
      total += measure(chamber);
      left &= ~chamber;
    }
    return total;
  }

 private:
  unsigned inside_ = 0;
  unsigned open_downward_[3]{};
};

}  // namespace stencilsim::rules
