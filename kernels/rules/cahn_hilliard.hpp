// The Cahn-Hilliard equation on cell centres, by five-point differences.
//
// The potential is stored as m = μ/U, the mobility as M/M₀, and a rate as ∂c/∂t·dx²/(M₀U), where the host
// chooses U and M₀. All magnitudes of the user's units then meet in one factor per step.
#pragma once

#include "kernels/core/rule.hpp"
#include "kernels/rules/cahn_hilliard_walls.hpp"

namespace stencilsim::rules {

/// The bare double well, which is compiled ahead. It is spared wetting and the long-range term, which would
/// slow it.
template <class R>
struct DoubleWell {
  using Real = R;

  /// The phases lie at middle ± √half_gap_squared.
  Real middle;
  Real half_gap_squared;

  /// f/U.
  [[nodiscard]] STENCILSIM_INLINE Real energy(Real c) const {
    const Real depth = fused(c - middle, c - middle, -half_gap_squared);
    return depth * depth / 4;
  }
  /// f′/U.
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

/// What walls make of any free energy's slope, `bulk` = f′/U.
template <class R>
struct WettedWell {
  using Real = R;

  Real low_phase;
  Real high_phase;
  /// f′/U in both phases.
  Real tangent_slope;

  /// A wall adds wetting·(c − a)(c − b), where a and b are the phases.
  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c, Real bulk, Real wetting) const {
    return fused(wetting * (c - low_phase), c - high_phase, bulk);
  }
  /// In a cut cell's padding, f follows the common tangent between the phases. An interface then costs
  /// nothing there, and does not stick.
  [[nodiscard]] STENCILSIM_INLINE Real slope(Real c, Real bulk, Real wetting, Real padding) const {
    const Real flattened = (c - low_phase) * (c - high_phase) < 0 ? padding : 0;
    return slope(c, fused(flattened, tangent_slope - bulk, bulk), wetting);
  }
};

/// From c at a cell and at `Faces` of its faces, to f′/U or f″/U at the cell and M/M₀ at those faces.
template <class Real, int Faces = 0>
using MaterialFormulas = Formulas<Real, 1 + Faces, 1 + Faces>;

/// A face takes its mobility at the mean of its two cells, so that a jump from one pure phase to the other
/// can move.
template <class Real>
STENCILSIM_INLINE Real face_concentration(Real c, Real beyond) {
  return Real{0.5} * (c + beyond);
}

/// A mobility that is negative or undefined counts as 0.
template <class Real>
STENCILSIM_INLINE Real usable_mobility(Real value) {
  return value > 0 ? value : 0;
}

struct NoFormulas {};

struct CahnHilliardLayout {
  enum Feature : Features { walled = 1, cut = 2 };
  /// mean_offset is the mean c of the cell's piece of the domain, less that of the whole. east_face and
  /// north_face hold the mobilities of those faces.
  enum Name { c, potential, walls, cuts, mean_offset, east_face, north_face };

  template <int Field, class Written, class... Also>
  using Around = Pass<Written, At<Field, -1, 0>, At<Field, 1, 0>, At<Field, 0, -1>, At<Field, 0, 1>, Also...>;
};

/// The right-hand side, in two passes: the potential, and the transport that it drives.
template <class Well, bool MobilityVaries = false>
struct CahnHilliard : CahnHilliardLayout {
  using Real = typename Well::Real;
  static constexpr bool mobility_varies = MobilityVaries;
  static constexpr bool is_bare = std::is_same_v<Well, DoubleWell<Real>>;
  /// A rule's own fields come after these.
  static constexpr int common_fields = is_bare ? cuts : mobility_varies ? north_face + 1 : east_face;
  /// The bare double well has no cut cells and no mean_offset.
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
  struct Potential : PotentialPass, std::conditional_t<is_bare, NoFormulas, WithFormulas> {};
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
  std::conditional_t<is_bare, NoFormulas, MaterialFormulas<Real, mobility_varies ? 2 : 0>> formulas = {};

  template <class Cell>
  STENCILSIM_INLINE static auto formula_inputs(const Cell& cell) {
    if constexpr (mobility_varies) {
      return std::array{cell[c], face_concentration(cell[c], neighbour<c, 1, 0>(cell)),
                        face_concentration(cell[c], neighbour<c, 0, 1>(cell))};
    } else {
      return std::array<Real, 1>{cell[c]};
    }
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell) const {
    set_potential(cell, well.slope(cell[c]));
  }
  template <class Cell, class Outputs>
  STENCILSIM_INLINE void apply(Potential /*pass*/, Cell& cell, const Outputs& material) const {
    set_potential(cell, slope_at_walls(cell, material[0]));
    if constexpr (mobility_varies) {
      cell[east_face] = usable_mobility(material[1]);
      cell[north_face] = usable_mobility(material[2]);
    }
  }

  template <class Cell>
  STENCILSIM_INLINE Real rate(const Cell& cell) const {
    if constexpr (!is_bare) return fused(damping, below_mean(cell), over_capacity(cell, inflow(cell)));
    return inflow(cell);
  }

 protected:
  /// What drives the long-range term. Each separate piece of a domain has its own mean, and so keeps its
  /// mass.
  template <class Cell>
  STENCILSIM_INLINE Real below_mean(const Cell& cell) const {
    if constexpr (Cell::has(cut)) return (mean + cell[mean_offset]) - cell[c];
    return mean - cell[c];
  }

  /// `open`, or `closed` if nothing crosses the face toward (Dx, Dy).
  template <int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real at_face(const Cell& cell, Real open, Real closed) {
    if constexpr (Cell::has(walled))
      return either(Wall<Real>{cell[walls]}.template closes<Dx, Dy>(), closed, open);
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
  STENCILSIM_INLINE void set_potential(Cell& cell, Real slope) const {
    cell[potential] = fused(-stiffness, over_capacity(cell, laplacian<c>(cell)), slope);
  }

  template <class Cell>
  STENCILSIM_INLINE Real slope_at_walls([[maybe_unused]] const Cell& cell, Real bulk) const {
    if constexpr (Cell::has(cut)) {
      return well.slope(cell[c], bulk, Wall<Real>{cell[walls]}.wetting(), Cut<Real>{cell[cuts]}.padding());
    } else if constexpr (Cell::has(walled)) {
      return well.slope(cell[c], bulk, Wall<Real>{cell[walls]}.wetting());
    } else {
      return bulk;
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

// From the fastest equation to the most general.
template <class Real>
using PlainEquation = CahnHilliard<DoubleWell<Real>>;
template <class Real>
using UniformEquation = CahnHilliard<WettedWell<Real>>;
template <class Real>
using VaryingEquation = CahnHilliard<WettedWell<Real>, true>;

}  // namespace stencilsim::rules
