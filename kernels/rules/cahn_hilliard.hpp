// The Cahn-Hilliard equation on cell centres, by five-point differences.
//
// The potential is stored as m = μ/U, the mobility as M/M₀, and a rate as ∂c/∂t·dx²/(M₀U), where the host
// chooses U and M₀. All magnitudes of the user's units then meet in one factor per step.
#pragma once

#include "kernels/core/rule.hpp"
#include "kernels/rules/curves.hpp"

namespace stencilsim::rules {

enum WallFlag : unsigned {
  closed_west = 1,
  closed_east = 2,
  closed_south = 4,
  closed_north = 8,
  /// Such a cell is closed all round, and holds the mean of c.
  outside_domain = 16,
};

/// An entry of the `walls` field: how strongly the cell's walls attract the higher phase, with the flags in
/// the last bits of that number. One field for both keeps the tiles at walls large.
template <class Real>
struct Wall {
  static constexpr Tag<Real> all_flags = 2 * outside_domain - 1;
  Real entry;

  static Wall of(unsigned flags, double wetting) {
    return {carrying<Real>((tag_in(static_cast<Real>(wetting)) & ~all_flags) | flags)};
  }
  [[nodiscard]] STENCILSIM_INLINE bool has(WallFlag flag) const { return (tag_in(entry) & flag) != 0; }
  [[nodiscard]] STENCILSIM_INLINE Real wetting() const { return carrying<Real>(tag_in(entry) & ~all_flags); }
};

/// f′/U of the bare double well. It is spared wetting and the long-range term, which would slow it.
template <class R>
struct DoubleWell {
  using Real = R;

  /// The phases lie at middle ± √half_gap_squared.
  Real middle;
  Real half_gap_squared;

  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c) const {
    const Real offset = c - middle;
    return offset * fused(offset, offset, -half_gap_squared);
  }
};

/// f′/U of any free energy. A wall adds wetting·(c − a)(c − b), where a and b are the phases.
template <class Curve>
struct AnyWell {
  using Real = typename Curve::Real;

  Curve slope_curve;
  Real low_phase;
  Real high_phase;

  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c) const { return slope_curve(c); }
  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c, Real wetting) const {
    return fused(wetting * (c - low_phase), c - high_phase, slope_curve(c));
  }
};

struct UniformMobility {};

struct CahnHilliardLayout {
  enum Feature : Features { walled = 1 };
  enum Name { c, potential, walls, mobility };
  static constexpr std::array variants{Variant{}, Variant{walled}};

  template <int Field, class Written, class... Also>
  using Around = Pass<Written, At<Field, -1, 0>, At<Field, 1, 0>, At<Field, 0, -1>, At<Field, 0, 1>, Also...>;
};

/// The right-hand side, in two passes: the potential, and the transport that it drives.
template <class Well, class Mobility = UniformMobility>
struct CahnHilliard : CahnHilliardLayout {
  using Real = typename Well::Real;
  static constexpr bool mobility_varies = !std::is_same_v<Mobility, UniformMobility>;
  static constexpr bool is_bare = std::is_same_v<Well, DoubleWell<Real>>;
  /// A rule's own fields come after these.
  static constexpr int common_fields = mobility_varies ? 4 : 3;

  template <class... Roles>
  static constexpr auto fields_with(Role of_c, Roles... own) {
    std::array<FieldSpec, common_fields + sizeof...(own)> specs{
        {{of_c}, {Role::scratch}, {.role = Role::constant, .feature = walled}}};
    if constexpr (mobility_varies) specs[mobility] = {Role::scratch};
    [[maybe_unused]] int next = common_fields;
    ((specs[next++] = {own}), ...);
    return specs;
  }

  template <int... Also>
  using PotentialPass = Around<c, std::conditional_t<mobility_varies, Writes<potential, mobility, Also...>,
                                                     Writes<potential, Also...>>>;
  template <class Written, class... Also>
  using TransportPass = std::conditional_t<mobility_varies,
                                           Around<potential, Written, At<mobility, -1, 0>, At<mobility, 1, 0>,
                                                  At<mobility, 0, -1>, At<mobility, 0, 1>, Also...>,
                                           Around<potential, Written, Also...>>;

  Well well;
  /// κ/(U·dx²).
  Real stiffness;
  /// dx²/dy².
  Real aspect;
  /// The long-range term's σ, scaled as a rate, and the mean of c.
  Real damping = 0;
  Real mean = 0;
  Mobility mobility_curve = {};

  template <class Cell>
  STENCILSIM_INLINE void set_potential(Cell& cell) const {
    cell[potential] = fused(-stiffness, laplacian<c>(cell), slope(cell));
    if constexpr (mobility_varies) {
      const Real value = mobility_curve(cell[c]);
      cell[mobility] = value > 0 ? value : 0;
    }
  }

  template <class Cell>
  STENCILSIM_INLINE Real rate(const Cell& cell) const {
    if constexpr (!is_bare) return fused(damping, mean - cell[c], inflow(cell));
    return inflow(cell);
  }

  /// `open`, or `closed` if nothing crosses the face toward (Dx, Dy).
  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real at_face(const Cell& cell, Real open, Real closed) {
    constexpr WallFlag face = Dx < 0   ? closed_west
                              : Dx > 0 ? closed_east
                              : Dy < 0 ? closed_south
                                       : closed_north;
    if constexpr (Cell::has(walled)) return Wall<Real>{cell[walls]}.has(face) ? closed : open;
    return open;
  }

  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real twice_face_mobility(const Cell& cell) {
    return cell[mobility] + neighbour<mobility, Dx, Dy>(cell);
  }

 private:
  template <class Cell>
  STENCILSIM_INLINE Real slope(const Cell& cell) const {
    if constexpr (Cell::has(walled) && !is_bare)
      return well.slope(cell[c], Wall<Real>{cell[walls]}.wetting());
    return well.slope(cell[c]);
  }

  /// What lies across a face. A wall mirrors the cell.
  template <int Field, int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real across(const Cell& cell) {
    return at_face<Dx, Dy>(cell, neighbour<Field, Dx, Dy>(cell), cell[Field]);
  }

  /// dx²·∇², as the sum of the differences across the open faces. What leaves a cell enters its neighbour.
  template <int Field, class Cell>
  STENCILSIM_INLINE Real laplacian(const Cell& cell) const {
    const Real along_x = across<Field, -1, 0>(cell) + across<Field, 1, 0>(cell);
    const Real along_y = across<Field, 0, -1>(cell) + across<Field, 0, 1>(cell);
    return fused(aspect, fused(Real{-2}, cell[Field], along_y), fused(Real{-2}, cell[Field], along_x));
  }

  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real twice_flux_from(const Cell& cell) {
    return twice_face_mobility<Dx, Dy>(cell) * (across<potential, Dx, Dy>(cell) - cell[potential]);
  }

  template <class Cell>
  STENCILSIM_INLINE Real inflow(const Cell& cell) const {
    if constexpr (mobility_varies) {
      return Real{0.5} * fused(aspect, twice_flux_from<0, -1>(cell) + twice_flux_from<0, 1>(cell),
                               twice_flux_from<-1, 0>(cell) + twice_flux_from<1, 0>(cell));
    } else {
      return laplacian<potential>(cell);
    }
  }
};

// The equations for which the engines are compiled, from the fastest to the most general.
template <class Real>
using PlainEquation = CahnHilliard<DoubleWell<Real>>;
template <class Curve>
using UniformEquation = CahnHilliard<AnyWell<Curve>>;
template <class Curve>
using VaryingEquation = CahnHilliard<AnyWell<Curve>, Curve>;

}  // namespace stencilsim::rules
