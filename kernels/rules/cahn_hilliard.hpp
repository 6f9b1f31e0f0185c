// The Cahn-Hilliard equation on cell centres, by five-point differences.
//
// The potential is stored as m = μ/U, the mobility as M/M₀, and a rate as ∂c/∂t·dx²/(M₀U), where the host
// chooses U and M₀. All magnitudes of the user's units then meet in one factor per step.
#pragma once

#include "kernels/core/rule.hpp"
#include "kernels/rules/cahn_hilliard_walls.hpp"
#include "kernels/rules/curves.hpp"

namespace stencilsim::rules {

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
  /// slope(from + by) − slope(from).
  [[nodiscard]] STENCILSIM_INLINE Real slope_change(Real from, Real by) const {
    const Real offset = from - middle;
    return by * fused(3 * offset, offset + by, fused(by, by, -half_gap_squared));
  }
};

/// f′/U of any free energy. A wall adds wetting·(c − a)(c − b), where a and b are the phases.
template <class Curve>
struct AnyWell {
  using Real = typename Curve::Real;

  Curve slope_curve;
  Real low_phase;
  Real high_phase;
  /// f′/U in both.
  Real tangent_slope;

  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c) const { return slope_curve(c); }
  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c, Real wetting) const {
    return fused(wetting * (c - low_phase), c - high_phase, slope_curve(c));
  }
  /// In a cut cell's padding, f follows the common tangent between the phases. An interface then costs
  /// nothing there, and does not stick.
  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c, Real wetting, Real padding) const {
    const Real bulk = slope_curve(c);
    const Real flattened = (c - low_phase) * (c - high_phase) < 0 ? padding : 0;
    return fused(wetting * (c - low_phase), c - high_phase, fused(flattened, tangent_slope - bulk, bulk));
  }
};

struct UniformMobility {};

/// At the mean c of the face's two cells, so that a jump from one pure phase to the other can move.
template <class Curve, class Real>
STENCILSIM_INLINE Real face_mobility(const Curve& mobility, Real c, Real beyond) {
  const Real value = mobility(Real{0.5} * (c + beyond));
  return value > 0 ? value : 0;
}

struct CahnHilliardLayout {
  enum Feature : Features { walled = 1, cut = 2 };
  /// The last two belong to a cell's faces, and hold their mobilities.
  enum Name { c, potential, walls, cuts, east_face, north_face };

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
  static constexpr int common_fields = is_bare ? cuts : mobility_varies ? north_face + 1 : east_face;
  /// Only wetted walls cut cells.
  static constexpr auto variants = [] {
    if constexpr (is_bare) {
      return std::array{Variant{}, Variant{walled}};
    } else {
      return std::array{Variant{}, Variant{walled}, Variant{walled | cut}};
    }
  }();

  template <class... Roles>
  static constexpr auto fields_with(Role of_c, Roles... own) {
    const std::array<FieldSpec, north_face + 1> common{{{of_c},
                                                        {Role::scratch},
                                                        {.role = Role::constant, .feature = walled},
                                                        {.role = Role::constant, .feature = cut},
                                                        {Role::scratch},
                                                        {Role::scratch}}};
    std::array<FieldSpec, common_fields + sizeof...(own)> specs{};
    int next = 0;
    for (; next < common_fields; ++next) specs[next] = common[next];
    ((specs[next++] = {own}), ...);
    return specs;
  }

  using PotentialPass = Around<
      c, std::conditional_t<mobility_varies, Writes<potential, east_face, north_face>, Writes<potential>>>;
  template <class Written>
  using TransportPass =
      std::conditional_t<mobility_varies,
                         Around<potential, Written, At<east_face, -1, 0>, At<north_face, 0, -1>>,
                         Around<potential, Written>>;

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
    cell[potential] = fused(-stiffness, over_capacity(cell, laplacian<c>(cell)), slope(cell));
    if constexpr (mobility_varies) {
      cell[east_face] = face_mobility(mobility_curve, cell[c], neighbour<c, 1, 0>(cell));
      cell[north_face] = face_mobility(mobility_curve, cell[c], neighbour<c, 0, 1>(cell));
    }
  }

  template <class Cell>
  STENCILSIM_INLINE Real rate(const Cell& cell) const {
    if constexpr (!is_bare) return fused(damping, mean - cell[c], over_capacity(cell, inflow(cell)));
    return inflow(cell);
  }

 protected:
  /// `open`, or `closed` if nothing crosses the face toward (Dx, Dy).
  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real at_face(const Cell& cell, Real open, Real closed) {
    if constexpr (Cell::has(walled)) return Wall<Real>{cell[walls]}.template closes<Dx, Dy>() ? closed : open;
    return open;
  }

  /// What lies across a face. As far as a wall covers that, it mirrors the cell.
  template <int Field, int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real across(const Cell& cell) {
    Real beyond = neighbour<Field, Dx, Dy>(cell);
    if constexpr (Cell::has(cut))
      beyond = fused(Cut<Real>{cell[cuts]}.template covered<Dx, Dy>(), cell[Field] - beyond, beyond);
    return at_face<Dx, Dy>(cell, beyond, cell[Field]);
  }

  /// dx²·∇², as the sum of the differences across the open faces. What leaves a cell enters its neighbour.
  template <int Field, class Cell>
  STENCILSIM_INLINE Real laplacian(const Cell& cell) const {
    const Real along_x = across<Field, -1, 0>(cell) + across<Field, 1, 0>(cell);
    const Real along_y = across<Field, 0, -1>(cell) + across<Field, 0, 1>(cell);
    return fused(aspect, fused(Real{-2}, cell[Field], along_y), fused(Real{-2}, cell[Field], along_x));
  }

  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real flux_from(const Cell& cell) {
    const Real drive = across<potential, Dx, Dy>(cell) - cell[potential];
    constexpr int face = Dx != 0 ? east_face : north_face;
    if constexpr (!mobility_varies) {
      return drive;
    } else if constexpr (Dx + Dy > 0) {
      return cell[face] * drive;
    } else {
      return neighbour<face, Dx, Dy>(cell) * drive;
    }
  }

  template <class Cell>
  STENCILSIM_INLINE static Real over_capacity([[maybe_unused]] const Cell& cell, Real amount) {
    if constexpr (Cell::has(cut)) return amount * Cut<Real>{cell[cuts]}.inverse_capacity();
    return amount;
  }

 private:
  template <class Cell>
  STENCILSIM_INLINE Real slope(const Cell& cell) const {
    if constexpr (Cell::has(cut)) {
      return well.slope(cell[c], Wall<Real>{cell[walls]}.wetting(), Cut<Real>{cell[cuts]}.padding());
    } else if constexpr (Cell::has(walled) && !is_bare) {
      return well.slope(cell[c], Wall<Real>{cell[walls]}.wetting());
    } else {
      return well.slope(cell[c]);
    }
  }

  template <class Cell>
  STENCILSIM_INLINE Real inflow(const Cell& cell) const {
    if constexpr (mobility_varies) {
      return fused(aspect, flux_from<0, -1>(cell) + flux_from<0, 1>(cell),
                   flux_from<-1, 0>(cell) + flux_from<1, 0>(cell));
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
