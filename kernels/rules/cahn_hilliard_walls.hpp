// What a Cahn-Hilliard cell knows of the walls around it and through it.
#pragma once

#include <array>
#include <limits>

#include "kernels/core/portable.hpp"

namespace stencilsim::rules {

enum WallFlag : unsigned {
  closed_west = 1,
  closed_east = 2,
  closed_south = 4,
  closed_north = 8,
  closed_all_round = 15,
  /// The cell's centre is outside. Such a cell is closed all round and holds the mean of c, unless a sliver
  /// of it is inside.
  outside_domain = 16,
};

/// The faces are counted west, east, south and north.
template <int Dx, int Dy>
inline constexpr int face_toward = Dx != 0 ? (Dx + 1) / 2 : (Dy + 5) / 2;

/// An entry of the `walls` field: how strongly the cell's walls attract the higher phase, with the flags in
/// the last bits of that number. One field for both keeps the tiles at walls large.
template <class Real>
struct Wall {
  static constexpr Tag<Real> all_flags = 2 * outside_domain - 1;
  Real entry;

  static Wall of(unsigned flags, double wetting) {
    return {carrying<Real>((tag_in(static_cast<Real>(wetting)) & ~all_flags) | flags)};
  }
  [[nodiscard]] STENCILSIM_INLINE bool has(WallFlag flags) const { return (tag_in(entry) & flags) == flags; }
  template <int Dx, int Dy>
  [[nodiscard]] STENCILSIM_INLINE bool closes() const {
    return (tag_in(entry) & 1U << face_toward<Dx, Dy>) != 0;
  }
  [[nodiscard]] STENCILSIM_INLINE Real wetting() const { return carrying<Real>(tag_in(entry) & ~all_flags); }
};

/// What a wall leaves open of a cell and of its four faces, from 0 to 1.
struct OpenShares {
  double area = 0;
  std::array<double, 4> faces{};
};

/// An entry of the `cuts` field, for a cell through which a wall runs. Its 32 bits are all 0 for a whole
/// cell.
template <class Real>
struct Cut {
  static constexpr int face_bits = 5;
  static constexpr int area_bits = 6;
  Real entry;

  /// `capacity` is what the cell's c counts for in the mass: from ½ to 1, and no less than its open area.
  static Cut of(const OpenShares& open, double capacity) {
    const auto code = [](double share, int bits) {
      return static_cast<Tag<Real>>(
          std::fmin(std::fmax(0, std::round(std::ldexp(share, bits))), (1 << bits) - 1));
    };
    Tag<Real> tag = code(1 / capacity - 1, area_bits) << first_of_capacity;
    const double rounded_inverse = Cut{carrying<Real>(tag)}.inverse_capacity();
    tag |= code(1 - open.area * rounded_inverse, area_bits) << first_of_padding;
    for (int face = 0; face < 4; ++face) tag |= code(1 - open.faces[face], face_bits) << face * face_bits;
    return {carrying<Real>(tag)};
  }

  /// The share of a face that the wall covers, unless that face is closed.
  template <int Dx, int Dy>
  [[nodiscard]] STENCILSIM_INLINE Real covered() const {
    return one_plus<face_toward<Dx, Dy> * face_bits, face_bits>() - 1;
  }
  [[nodiscard]] STENCILSIM_INLINE Real inverse_capacity() const {
    return one_plus<first_of_capacity, area_bits>();
  }
  /// The share of the capacity that is not open area. A sliver needs that to be no stiffer than a whole cell.
  [[nodiscard]] STENCILSIM_INLINE Real padding() const { return one_plus<first_of_padding, area_bits>() - 1; }

 private:
  static constexpr int first_of_capacity = 4 * face_bits;
  static constexpr int first_of_padding = first_of_capacity + area_bits;

  /// With these bits as its leading fraction, which spares a conversion.
  template <int First, int Bits>
  [[nodiscard]] STENCILSIM_INLINE Real one_plus() const {
    const Tag<Real> code = tag_in(entry) >> First & ((1U << Bits) - 1);
    return carrying<Real>(code << (std::numeric_limits<Real>::digits - 1 - Bits) | tag_in(Real{1}));
  }
};

}  // namespace stencilsim::rules
