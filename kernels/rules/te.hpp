// TE polarization. Cell (i, j) holds Hz at (i + ½, j + ½), Ex at (i + ½, j) and Ey at (i, j + ½), stored as
// hz = Hz·μ₀'·dx/dt, ex = Ex·dy/dx and ey = Ey.
#pragma once

#include "kernels/core/nodes.hpp"
#include "kernels/rules/yee.hpp"

namespace stencilsim::rules {

/// A branch of a split node is like a point of E, in the units of ey. Its weights are those with which it
/// gives the stored fields. Its states are E, and then the polarization and the current of each pole.
template <class Real>
struct Branch : BranchOutline<Real> {
  Real e_coefficient;
  Real conductance;
  /// The k of kerr.hpp, for the branch's own E. The cell of its node then has the feature `nonlinear`.
  Real kerr = 0;

  static constexpr int states_with(int poles) { return 1 + 2 * poles; }
};

#define STENCILSIM_TE_FIELDS(FIELD)                                                               \
  FIELD(hz, .role = Role::state, .has_sites = true)                                               \
  FIELD(ex, .role = Role::state, .has_sites = true)                                               \
  FIELD(ey, .role = Role::state, .has_sites = true)                                               \
  /* The displacement current: what is left of the curl of H to change E. */                      \
  FIELD(current_x, .role = Role::scratch, .feature = diagonal | shows_current, .has_sites = true) \
  FIELD(current_y, .role = Role::scratch, .feature = diagonal | shows_current, .has_sites = true) \
  FIELD(e_coefficient, .role = Role::constant)                                                    \
  /* Ey's own E coefficient. Where this is negative, Ey shares that of Ex. */                     \
  FIELD(ey_coefficient, .role = Role::constant, .feature = diagonal, .absent = -1)                \
  /* The off-diagonal E coefficient at Ex and at Ey, times dy/dx, over 8. */                      \
  FIELD(coupling_x, .role = Role::constant, .feature = anisotropic)                               \
  FIELD(coupling_y, .role = Role::constant, .feature = anisotropic)                               \
  FIELD(conductance_x, .role = Role::constant, .feature = conducting)                             \
  FIELD(conductance_y, .role = Role::constant, .feature = conducting)                             \
  FIELD(reluctance, .role = Role::constant, .feature = magnetic, .absent = 1)                     \
  /* The CPML's auxiliary field of each difference. */                                            \
  FIELD(psi_hz_x, .role = Role::state, .feature = edge_x)                                         \
  FIELD(psi_ey_x, .role = Role::state, .feature = edge_x)                                         \
  FIELD(psi_hz_y, .role = Role::state, .feature = edge_y)                                         \
  FIELD(psi_ex_y, .role = Role::state, .feature = edge_y)                                         \
  /* The ADE of the one pole that transparent materials share. */                                 \
  FIELD(shared_drive_x, .role = Role::constant, .feature = transparent)                           \
  FIELD(shared_drive_y, .role = Role::constant, .feature = transparent)                           \
  FIELD(shared_polarization_x, .role = Role::state, .feature = transparent)                       \
  FIELD(shared_current_x, .role = Role::state, .feature = transparent)                            \
  FIELD(shared_polarization_y, .role = Role::state, .feature = transparent)                       \
  FIELD(shared_current_y, .role = Role::state, .feature = transparent)                            \
  /* The Kerr effect. An edge's intensity is |k|·G². Its strength is k·G², plus its cross */      \
  /* coefficient times the intensities of the four edges around it. */                            \
  FIELD(kerr_x, .role = Role::constant, .feature = nonlinear)                                     \
  FIELD(kerr_y, .role = Role::constant, .feature = nonlinear)                                     \
  FIELD(cross_kerr_x, .role = Role::constant, .feature = nonlinear)                               \
  FIELD(cross_kerr_y, .role = Role::constant, .feature = nonlinear)                               \
  FIELD(kerr_polarization_x, .role = Role::state, .feature = nonlinear)                           \
  FIELD(kerr_polarization_y, .role = Role::state, .feature = nonlinear)                           \
  FIELD(intensity_x, .role = Role::scratch, .feature = nonlinear)                                 \
  FIELD(intensity_y, .role = Role::scratch, .feature = nonlinear)                                 \
  /* E and the poles of each branch of the split nodes. */                                        \
  FIELD(branch_states, .role = Role::state, .feature = split, .in_nodes = true)                   \
  /* The ADEs of a point's own poles, a layer for each. */                                        \
  FIELD(pole_set_x, .role = Role::constant, .feature = dispersive)                                \
  FIELD(pole_set_y, .role = Role::constant, .feature = dispersive)                                \
  FIELD(pole_total_x, .role = Role::scratch, .feature = dispersive)                               \
  FIELD(pole_total_y, .role = Role::scratch, .feature = dispersive)                               \
  FIELD(polarization_x, .role = Role::state, .feature = dispersive, .layered = true)              \
  FIELD(pole_current_x, .role = Role::state, .feature = dispersive, .layered = true)              \
  FIELD(polarization_y, .role = Role::state, .feature = dispersive, .layered = true)              \
  FIELD(pole_current_y, .role = Role::state, .feature = dispersive, .layered = true)

/// The fields, variants and passes of the TE rule, in either precision.
struct TeLayout : YeeFeatures {
  static constexpr const char* name = "te";
  enum Name { STENCILSIM_TE_FIELDS(STENCILSIM_FIELD_INDEX) };
  static constexpr std::array fields{STENCILSIM_TE_FIELDS(STENCILSIM_FIELD_SPEC)};
  /// The features that a split node needs.
  static constexpr Features at_split_nodes = split | diagonal | shows_current;
  static constexpr std::array variants{
      Variant{0, {4, 6}},
      Variant{0, {.columns = 4, .rows = 8, .uniform = ThreadShape::Uniform::all}},
      Variant{edge_x, {2, 7}},
      Variant{edge_y, {4, 4}},
      Variant{diagonal, {4, 6, 1}},
      Variant{anisotropic, {2, 8, 2}},
      Variant{anisotropic, {.columns = 2, .rows = 6, .is_staged_whole = true}},
      Variant{transparent, {2, 6, 3}},
      Variant{conducting | dispersive, {2, 6}},
      Variant{conducting | dispersive,
              {.columns = 1, .rows = 3, .layers = 6, .uniform = ThreadShape::Uniform::all}},
      Variant{conducting | anisotropic | magnetic | split, {2, 5, 5}},
      Variant{anisotropic | transparent, {2, 5, 4}},
      Variant{edge_x | edge_y | conducting | anisotropic, {2, 4, 4}},
      Variant{conducting | anisotropic | magnetic | dispersive | split, {2, 3, 5, 1}},
      Variant{conducting | anisotropic | magnetic | dispersive | split, {1, 3, 5, 6}},
      Variant{conducting | magnetic | dispersive | at_split_nodes, {1, 3, 5, 6}},
      Variant{edge_x | edge_y | conducting | anisotropic | magnetic | transparent | dispersive | split,
              {1, 4}},
      Variant{anisotropic | nonlinear, {1, 5}},
      Variant{edge_x | edge_y | conducting | anisotropic | magnetic | transparent | dispersive | split |
                  nonlinear,
              {1, 3}},
  };

  struct Prepare : Pass<Writes<ey_coefficient>> {
    static constexpr Features only_with = diagonal;
  };
  struct PolesX : Pass<Writes<pole_total_x, polarization_x, pole_current_x>>, Keyed<pole_set_x> {
    static constexpr Features only_with = dispersive;
  };
  struct PolesY : Pass<Writes<pole_total_y, polarization_y, pole_current_y>>, Keyed<pole_set_y> {
    static constexpr Features only_with = dispersive;
  };
  struct Ampere : Pass<Writes<ex, ey, current_x, current_y, psi_hz_x, psi_hz_y, shared_polarization_x,
                              shared_current_x, shared_polarization_y, shared_current_y, pole_total_x,
                              pole_total_y, intensity_x, intensity_y>,
                       At<hz, -1, 0>, At<hz, 0, -1>> {};
  struct Couple
      : Pass<Writes<ex, ey, kerr_polarization_x, kerr_polarization_y>, At<current_y, 0, -1>,
             At<current_y, 1, -1>, At<current_y, 1, 0>, At<coupling_y, 0, -1>, At<coupling_y, 1, -1>,
             At<coupling_y, 1, 0>, At<current_x, -1, 0>, At<current_x, -1, 1>, At<current_x, 0, 1>,
             At<coupling_x, -1, 0>, At<coupling_x, -1, 1>, At<coupling_x, 0, 1>, At<intensity_y, 0, -1>,
             At<intensity_y, 1, -1>, At<intensity_y, 1, 0>, At<intensity_x, -1, 0>, At<intensity_x, -1, 1>,
             At<intensity_x, 0, 1>> {
    static constexpr Features only_with = coupled;
    static constexpr Features also_with = diagonal | shows_current | nonlinear;
  };
  struct Faraday : Pass<Writes<hz, psi_ey_x, psi_ex_y>, At<ey, 1, 0>, At<ex, 0, 1>> {
    static constexpr Features depends_on = edge_x | edge_y | magnetic;
  };
  using Passes = std::tuple<PolesX, PolesY, Ampere, Couple, Faraday>;
  using Nodes = NodesAfter<Ampere, current_x, current_y, ex, ey>;

  /// The passes' reaches add up to 2, but a step needs only 1, since each pass looks along y where the one
  /// before looked along x. Through a node, an edge sees the same six Hz as through the coupling.
  static constexpr Margin reach{1, 1, 1, 1};
};

template <class R>
struct Te : Yee<R>, TeLayout {
  using Real = R;
  using Base = Yee<R>;

  const Branch<Real>* branches = nullptr;

  template <class Cell>
  STENCILSIM_INLINE void apply(Prepare /*pass*/, Cell& cell) const {
    cell[ey_coefficient] = cell[ey_coefficient] >= 0 ? cell[ey_coefficient] : cell[e_coefficient];
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(PolesX /*pass*/, Cell& cell, const Pole<Real>& pole) const {
    Base::template polarize<ex, polarization_x, pole_current_x, pole_total_x>(cell, pole);
  }
  template <class Cell>
  STENCILSIM_INLINE void apply(PolesY /*pass*/, Cell& cell, const Pole<Real>& pole) const {
    Base::template polarize<ey, polarization_y, pole_current_y, pole_total_y>(cell, pole);
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Ampere /*pass*/, Cell& cell) const {
    Real curl_x = Base::template bounded<edge_y, node, psi_hz_y>(cell[hz] - neighbour<hz, 0, -1>(cell), cell);
    Real curl_y = Base::template bounded<edge_x, node, psi_hz_x>(neighbour<hz, -1, 0>(cell) - cell[hz], cell);
    curl_x = this->template past_shared_pole<ex, shared_drive_x, shared_polarization_x, shared_current_x>(
        curl_x, cell);
    curl_y = this->template past_shared_pole<ey, shared_drive_y, shared_polarization_y, shared_current_y>(
        curl_y, cell);
    cell[current_x] = Base::template displacement_current<ex, conductance_x, pole_total_x>(curl_x, cell);
    cell[current_y] = Base::template displacement_current<ey, conductance_y, pole_total_y>(curl_y, cell);
    cell[ex] = fused(cell[e_coefficient], cell[current_x], cell[ex]);
    cell[ey] = fused(cell[Cell::has(diagonal) ? ey_coefficient : e_coefficient], cell[current_y], cell[ey]);
    Base::template damp<edge_x, node, ex>(cell);
    Base::template damp<edge_y, node, ey>(cell);
    if constexpr (Cell::has(nonlinear)) {
      cell[intensity_x] = intensity(cell[kerr_x], cell[ex] + cell[kerr_polarization_x]);
      cell[intensity_y] = intensity(cell[kerr_y], cell[ey] + cell[kerr_polarization_y]);
    }
  }

  /// Advances a branch's poles, and returns their current.
  STENCILSIM_INLINE static Real advance_layers(int count, const Pole<Real>* __restrict__ poles,
                                               Real* __restrict__ states) {
    const Real field = states[0];
    Real total = 0;
    STENCILSIM_FEW_REGISTERS
    for (int i = 0; i < count; ++i) {
      poles[i].advance(field, states[2 * i + 1], states[2 * i + 2]);
      total += states[2 * i + 2];
    }
    return total;
  }

  template <Features With>
  STENCILSIM_INLINE Real advance(const Branch<Real>& branch, const AtEdges<Real>& currents, Real pole_current,
                                 Real& field) const {
    const auto along = [&](int side, int opposite) {
      return fused(branch.weights[side], currents[side], branch.weights[opposite] * currents[opposite]);
    };
    Real current =
        fused(this->aspect, along(NodeEdge::east, NodeEdge::west), along(NodeEdge::north, NodeEdge::south));
    current = fused(-branch.conductance, field, current) - pole_current;
    Real next = fused(branch.e_coefficient, current, field);
    if ((With & nonlinear) != 0 && branch.kerr != 0) {
      next = fused(branch.kerr * field * field, field, next);
      next /= kerr_factor(branch.kerr * next * next);
    }
    return field = next;
  }

  /// Each Ex meets its four nearest Ey through the mean of their two couplings, so the update is symmetric.
  template <class Cell>
  STENCILSIM_INLINE void apply(Couple /*pass*/, Cell& cell) const {
    cell[ex] = plus_four<coupling_y, current_y, 1, -1>(cell[ex], cell, cell[coupling_x]);
    cell[ey] =
        fused(this->aspect, plus_four<coupling_x, current_x, -1, 1>(0, cell, cell[coupling_y]), cell[ey]);
    if constexpr (Cell::has(nonlinear)) {
      apply_kerr<ex, kerr_x, cross_kerr_x, kerr_polarization_x, intensity_y, 1, -1>(cell);
      apply_kerr<ey, kerr_y, cross_kerr_y, kerr_polarization_y, intensity_x, -1, 1>(cell);
    }
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Faraday /*pass*/, Cell& cell) const {
    const Real along_x =
        Base::template bounded<edge_x, midpoint, psi_ey_x>(neighbour<ey, 1, 0>(cell) - cell[ey], cell);
    const Real along_y =
        Base::template bounded<edge_y, midpoint, psi_ex_y>(neighbour<ex, 0, 1>(cell) - cell[ex], cell);
    Real curl = fused(-this->aspect, along_y, along_x);
    if constexpr (Cell::has(magnetic)) curl *= cell[reluctance];
    cell[hz] -= curl;
  }

 private:
  STENCILSIM_INLINE static Real intensity(Real kerr, Real linear) { return std::abs(kerr) * linear * linear; }

  template <Name E, Name Kerr, Name Cross, Name Polarization, Name Other, int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static void apply_kerr(Cell& cell) {
    const Real around = (cell[Other] + neighbour<Other, Dx, 0>(cell)) +
                        (neighbour<Other, 0, Dy>(cell) + neighbour<Other, Dx, Dy>(cell));
    const Real linear = cell[E] + cell[Polarization];
    solve_kerr(linear, fused(cell[Cross], around, cell[Kerr] * linear * linear), cell[E], cell[Polarization]);
  }

  template <Name Coupling, Name Current, int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real plus_four(Real sum, const Cell& cell, Real own) {
    sum = fused(own + cell[Coupling], cell[Current], sum);
    sum = fused(own + neighbour<Coupling, Dx, 0>(cell), neighbour<Current, Dx, 0>(cell), sum);
    sum = fused(own + neighbour<Coupling, 0, Dy>(cell), neighbour<Current, 0, Dy>(cell), sum);
    return fused(own + neighbour<Coupling, Dx, Dy>(cell), neighbour<Current, Dx, Dy>(cell), sum);
  }
};

}  // namespace stencilsim::rules
