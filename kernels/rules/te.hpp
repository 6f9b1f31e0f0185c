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
  unsigned first_pole;
  Real e_coefficient;
  Real conductance;

  static constexpr int states_with(int poles) { return 1 + 2 * poles; }
};

#define STENCILSIM_TE_FIELDS(FIELD)                                                   \
  FIELD(hz, .role = Role::state, .has_sites = true)                                   \
  FIELD(ex, .role = Role::state, .has_sites = true)                                   \
  FIELD(ey, .role = Role::state, .has_sites = true)                                   \
  /* The displacement current: what is left of the curl of H to change E. */          \
  FIELD(current_x, .role = Role::scratch, .feature = anisotropic, .has_sites = true)  \
  FIELD(current_y, .role = Role::scratch, .feature = anisotropic, .has_sites = true)  \
  FIELD(e_coefficient, .role = Role::constant)                                        \
  /* Ey's own E coefficient. Where this is negative, Ey shares that of Ex. */         \
  FIELD(ey_coefficient, .role = Role::constant, .feature = anisotropic, .absent = -1) \
  /* The off-diagonal E coefficient at Ex and at Ey, times dy/dx. */                  \
  FIELD(coupling_x, .role = Role::constant, .feature = anisotropic)                   \
  FIELD(coupling_y, .role = Role::constant, .feature = anisotropic)                   \
  FIELD(conductance_x, .role = Role::constant, .feature = conducting)                 \
  FIELD(conductance_y, .role = Role::constant, .feature = conducting)                 \
  FIELD(reluctance, .role = Role::constant, .feature = magnetic, .absent = 1)         \
  /* The CPML's auxiliary field of each difference. */                                \
  FIELD(psi_hz_x, .role = Role::state, .feature = edge_x)                             \
  FIELD(psi_ey_x, .role = Role::state, .feature = edge_x)                             \
  FIELD(psi_hz_y, .role = Role::state, .feature = edge_y)                             \
  FIELD(psi_ex_y, .role = Role::state, .feature = edge_y)                             \
  /* The ADE of the one pole that transparent materials share. */                     \
  FIELD(shared_drive_x, .role = Role::constant, .feature = transparent)               \
  FIELD(shared_drive_y, .role = Role::constant, .feature = transparent)               \
  FIELD(shared_polarization_x, .role = Role::state, .feature = transparent)           \
  FIELD(shared_current_x, .role = Role::state, .feature = transparent)                \
  FIELD(shared_polarization_y, .role = Role::state, .feature = transparent)           \
  FIELD(shared_current_y, .role = Role::state, .feature = transparent)                \
  /* E and the poles of each branch of the split nodes. */                            \
  FIELD(branch_states, .role = Role::state, .feature = split, .in_nodes = true)       \
  /* The ADEs of a point's own poles, a layer for each. */                            \
  FIELD(pole_set_x, .role = Role::constant, .feature = dispersive)                    \
  FIELD(pole_set_y, .role = Role::constant, .feature = dispersive)                    \
  FIELD(pole_total_x, .role = Role::scratch, .feature = dispersive)                   \
  FIELD(pole_total_y, .role = Role::scratch, .feature = dispersive)                   \
  FIELD(polarization_x, .role = Role::state, .feature = dispersive, .layered = true)  \
  FIELD(pole_current_x, .role = Role::state, .feature = dispersive, .layered = true)  \
  FIELD(polarization_y, .role = Role::state, .feature = dispersive, .layered = true)  \
  FIELD(pole_current_y, .role = Role::state, .feature = dispersive, .layered = true)

/// The fields, variants and passes of the TE rule, in either precision.
struct TeLayout : YeeFeatures {
  static constexpr const char* name = "te";
  enum Name { STENCILSIM_TE_FIELDS(STENCILSIM_FIELD_INDEX) };
  static constexpr std::array fields{STENCILSIM_TE_FIELDS(STENCILSIM_FIELD_SPEC)};
  static constexpr std::array variants{
      Variant{},
      Variant{.features = edge_x, .in_columns = true},
      Variant{edge_y},
      Variant{conducting},
      Variant{anisotropic},
      Variant{transparent},
      Variant{dispersive},
      Variant{conducting | anisotropic | magnetic | split},
      Variant{anisotropic | transparent},
      Variant{edge_x | edge_y | conducting | anisotropic},
      Variant{edge_x | edge_y | conducting | anisotropic | magnetic | transparent | dispersive | split},
  };
  /// The features that a split node needs: it reads current_x and current_y, which only `anisotropic` has.
  static constexpr Features at_split_nodes = split | anisotropic;

  struct Poles : Pass<Writes<pole_total_x, pole_total_y, polarization_x, pole_current_x, polarization_y,
                             pole_current_y>> {};
  struct Ampere
      : Pass<Writes<ex, ey, current_x, current_y, psi_hz_x, psi_hz_y, shared_polarization_x, shared_current_x,
                    shared_polarization_y, shared_current_y, pole_total_x, pole_total_y>,
             At<hz, -1, 0>, At<hz, 0, -1>> {};
  struct Couple : Pass<Writes<ex, ey>, At<current_y, 0, -1>, At<current_y, 1, -1>, At<current_y, 1, 0>,
                       At<coupling_y, 0, -1>, At<coupling_y, 1, -1>, At<coupling_y, 1, 0>,
                       At<current_x, -1, 0>, At<current_x, -1, 1>, At<current_x, 0, 1>, At<coupling_x, -1, 0>,
                       At<coupling_x, -1, 1>, At<coupling_x, 0, 1>> {};
  struct Faraday : Pass<Writes<hz, psi_ey_x, psi_ex_y>, At<ey, 1, 0>, At<ex, 0, 1>> {};
  using Passes = std::tuple<Poles, Ampere, Couple, Faraday>;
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
  STENCILSIM_INLINE void apply(Poles /*pass*/, Cell& cell) const {
    if constexpr (Cell::has(dispersive)) {
      this->polarize(tag_in(cell[pole_set_x]), cell.layer, cell[ex], cell[polarization_x],
                     cell[pole_current_x], cell[pole_total_x]);
      this->polarize(tag_in(cell[pole_set_y]), cell.layer, cell[ey], cell[polarization_y],
                     cell[pole_current_y], cell[pole_total_y]);
    }
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Ampere /*pass*/, Cell& cell) const {
    Real curl_x = Base::template bounded<edge_y, psi_hz_y>(cell[hz] - neighbour<hz, 0, -1>(cell), cell,
                                                           this->y.nodes, cell.y);
    Real curl_y = Base::template bounded<edge_x, psi_hz_x>(neighbour<hz, -1, 0>(cell) - cell[hz], cell,
                                                           this->x.nodes, cell.x);
    curl_x = this->template past_shared_pole<ex, shared_drive_x, shared_polarization_x, shared_current_x>(
        curl_x, cell);
    curl_y = this->template past_shared_pole<ey, shared_drive_y, shared_polarization_y, shared_current_y>(
        curl_y, cell);
    cell[current_x] = Base::template displacement_current<ex, conductance_x, pole_total_x>(curl_x, cell);
    cell[current_y] = Base::template displacement_current<ey, conductance_y, pole_total_y>(curl_y, cell);
    const bool has_own_coefficient = Cell::has(anisotropic) && cell[ey_coefficient] >= 0;
    cell[ex] = fused(cell[e_coefficient], cell[current_x], cell[ex]);
    cell[ey] =
        fused(has_own_coefficient ? cell[ey_coefficient] : cell[e_coefficient], cell[current_y], cell[ey]);
    Base::template damp<edge_x, ex>(cell, this->x.nodes, cell.x);
    Base::template damp<edge_y, ey>(cell, this->y.nodes, cell.y);
  }

  STENCILSIM_INLINE Real advance(const Branch<Real>& branch, const AtEdges<Real>& currents,
                                 Real* states) const {
    const auto along = [&](int side, int opposite) {
      return fused(branch.weights[side], currents[side], branch.weights[opposite] * currents[opposite]);
    };
    const Real field = states[0];
    Real current =
        fused(this->aspect, along(NodeEdge::east, NodeEdge::west), along(NodeEdge::north, NodeEdge::south));
    current = fused(-branch.conductance, field, current);
    const Pole<Real>* pole = this->poles + branch.first_pole;
    for (int state = 1; state < branch.state_count; state += 2, ++pole) {
      pole->advance(field, states[state], states[state + 1]);
      current -= states[state + 1];
    }
    return states[0] = fused(branch.e_coefficient, current, field);
  }

  /// Each Ex meets its four nearest Ey through the mean of their two couplings, so the update is symmetric.
  template <class Cell>
  STENCILSIM_INLINE void apply(Couple /*pass*/, Cell& cell) const {
    if constexpr (Cell::has(anisotropic)) {
      cell[ex] =
          fused(Real{0.125}, from_four<coupling_y, current_y, 1, -1>(cell, cell[coupling_x]), cell[ex]);
      cell[ey] =
          fused(this->aspect / 8, from_four<coupling_x, current_x, -1, 1>(cell, cell[coupling_y]), cell[ey]);
    }
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Faraday /*pass*/, Cell& cell) const {
    const Real along_x = Base::template bounded<edge_x, psi_ey_x>(neighbour<ey, 1, 0>(cell) - cell[ey], cell,
                                                                  this->x.midpoints, cell.x);
    const Real along_y = Base::template bounded<edge_y, psi_ex_y>(neighbour<ex, 0, 1>(cell) - cell[ex], cell,
                                                                  this->y.midpoints, cell.y);
    Real curl = fused(-this->aspect, along_y, along_x);
    if constexpr (Cell::has(magnetic)) curl *= cell[reluctance];
    cell[hz] -= curl;
  }

 private:
  template <Name Coupling, Name Current, int Dx, int Dy, class Cell>
  STENCILSIM_INLINE static Real from_four(const Cell& cell, Real own) {
    Real sum = (own + cell[Coupling]) * cell[Current];
    sum = fused(own + neighbour<Coupling, Dx, 0>(cell), neighbour<Current, Dx, 0>(cell), sum);
    sum = fused(own + neighbour<Coupling, 0, Dy>(cell), neighbour<Current, 0, Dy>(cell), sum);
    return fused(own + neighbour<Coupling, Dx, Dy>(cell), neighbour<Current, Dx, Dy>(cell), sum);
  }
};

}  // namespace stencilsim::rules
