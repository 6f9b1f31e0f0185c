// TM polarization. Cell (i, j) holds Ez at node (i, j), Hx at (i, j + ½) and Hy at (i + ½, j), stored as
// ez = Ez, hx = Hx·μ₀'·dy/dt and hy = Hy·μ₀'·dx/dt.
#pragma once

#include "kernels/rules/yee.hpp"

namespace stencilsim::rules {

#define STENCILSIM_TM_FIELDS(FIELD)                                                \
  FIELD(ez, .role = Role::state, .has_sites = true)                                \
  FIELD(hx, .role = Role::state, .has_sites = true)                                \
  FIELD(hy, .role = Role::state, .has_sites = true)                                \
  FIELD(e_coefficient, .role = Role::constant)                                     \
  FIELD(conductance, .role = Role::constant, .feature = conducting)                \
  FIELD(reluctance_x, .role = Role::constant, .feature = magnetic, .absent = 1)    \
  FIELD(reluctance_y, .role = Role::constant, .feature = magnetic, .absent = 1)    \
  /* The CPML's auxiliary field of each difference. */                             \
  FIELD(psi_hy_x, .role = Role::state, .feature = edge_x)                          \
  FIELD(psi_ez_x, .role = Role::state, .feature = edge_x)                          \
  FIELD(psi_hx_y, .role = Role::state, .feature = edge_y)                          \
  FIELD(psi_ez_y, .role = Role::state, .feature = edge_y)                          \
  /* The ADE of the one pole that transparent materials share. */                  \
  FIELD(shared_drive, .role = Role::constant, .feature = transparent)              \
  FIELD(shared_polarization, .role = Role::state, .feature = transparent)          \
  FIELD(shared_current, .role = Role::state, .feature = transparent)               \
  /* The Kerr effect's k and its polarization. */                                  \
  FIELD(kerr, .role = Role::constant, .feature = nonlinear)                        \
  FIELD(kerr_polarization, .role = Role::state, .feature = nonlinear)              \
  /* The ADEs of a point's own poles, a layer for each. */                         \
  FIELD(pole_set, .role = Role::constant, .feature = dispersive)                   \
  FIELD(pole_total, .role = Role::scratch, .feature = dispersive)                  \
  FIELD(polarization, .role = Role::state, .feature = dispersive, .layered = true) \
  FIELD(pole_current, .role = Role::state, .feature = dispersive, .layered = true)

/// The fields, variants and passes of the TM rule, in either precision.
struct TmLayout : YeeFeatures {
  static constexpr const char* name = "tm";
  enum Name { STENCILSIM_TM_FIELDS(STENCILSIM_FIELD_INDEX) };
  static constexpr std::array fields{STENCILSIM_TM_FIELDS(STENCILSIM_FIELD_SPEC)};
  static constexpr std::array variants{
      Variant{0, {4, 6}},
      Variant{0, {.columns = 4, .rows = 8, .uniform = ThreadShape::Uniform::all}},
      Variant{conducting, {4, 4}},
      Variant{edge_x, {2, 7}},
      Variant{edge_y, {4, 4}},
      Variant{transparent, {2, 7}},
      Variant{conducting | magnetic, {2, 8, 2}},
      Variant{conducting | dispersive, {2, 8, 2, 1}},
      Variant{conducting | dispersive,
              {.columns = 2,
               .rows = 8,
               .banked_constants = 1,
               .layers = 1,
               .uniform = ThreadShape::Uniform::of_features}},
      Variant{conducting | dispersive, {2, 7}},
      Variant{edge_x | edge_y | conducting, {2, 4}},
      Variant{edge_x | edge_y | conducting | magnetic | dispersive, {2, 4, 4, 1}},
      Variant{edge_x | conducting | dispersive, {2, 5, 2, 1}},
      Variant{edge_y | conducting | magnetic | dispersive, {2, 6, 3, 1}},
      Variant{edge_x | edge_y | conducting | magnetic | transparent | dispersive, {2, 4, 5}},
      Variant{nonlinear, {2, 5}},
      Variant{edge_x | edge_y | conducting | magnetic | transparent | dispersive | nonlinear, {1, 4}},
  };

  struct Poles : Pass<Writes<pole_total, polarization, pole_current>>, Keyed<pole_set> {
    static constexpr Features only_with = dispersive;
  };
  struct Ampere : Pass<Writes<ez, psi_hy_x, psi_hx_y, shared_polarization, shared_current, pole_total,
                              kerr_polarization>,
                       At<hy, -1, 0>, At<hx, 0, -1>> {};
  struct Faraday : Pass<Writes<hx, hy, psi_ez_x, psi_ez_y>, At<ez, 1, 0>, At<ez, 0, 1>> {
    static constexpr Features depends_on = edge_x | edge_y | magnetic;
  };
  using Passes = std::tuple<Poles, Ampere, Faraday>;
};

template <class R>
struct Tm : Yee<R>, TmLayout {
  using Real = R;
  using Base = Yee<R>;

  template <class Cell>
  STENCILSIM_INLINE void apply(Poles /*pass*/, Cell& cell, const Pole<Real>& pole) const {
    Base::template polarize<ez, polarization, pole_current, pole_total>(cell, pole);
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Ampere /*pass*/, Cell& cell) const {
    const Real along_x =
        Base::template bounded<edge_x, node, psi_hy_x>(cell[hy] - neighbour<hy, -1, 0>(cell), cell);
    const Real along_y =
        Base::template bounded<edge_y, node, psi_hx_y>(cell[hx] - neighbour<hx, 0, -1>(cell), cell);
    const Real curl = this->template past_shared_pole<ez, shared_drive, shared_polarization, shared_current>(
        fused(-this->aspect, along_y, along_x), cell);
    const Real current = Base::template displacement_current<ez, conductance, pole_total>(curl, cell);
    cell[ez] = fused(cell[e_coefficient], current, cell[ez]);
    if constexpr (Cell::has(nonlinear)) {
      const Real linear = cell[ez] + cell[kerr_polarization];
      solve_kerr(linear, cell[kerr] * linear * linear, cell[ez], cell[kerr_polarization]);
    }
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Faraday /*pass*/, Cell& cell) const {
    Real along_x =
        Base::template bounded<edge_x, midpoint, psi_ez_x>(neighbour<ez, 1, 0>(cell) - cell[ez], cell);
    Real along_y =
        Base::template bounded<edge_y, midpoint, psi_ez_y>(neighbour<ez, 0, 1>(cell) - cell[ez], cell);
    if constexpr (Cell::has(magnetic)) {
      along_x *= cell[reluctance_y];
      along_y *= cell[reluctance_x];
    }
    cell[hx] -= along_y;
    cell[hy] += along_x;
    Base::template damp<edge_x, midpoint, hx>(cell);
    Base::template damp<edge_y, midpoint, hy>(cell);
  }
};

}  // namespace stencilsim::rules
