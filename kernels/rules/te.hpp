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

/// The names of the TE rule, in either precision.
struct TeLayout : YeeFeatures {
  static constexpr const char* name = "te";
  enum Name {
    hz,
    ex,
    ey,
    /// What is left of the curl of H to change E.
    current_x,
    current_y,
    e_coefficient,
    /// Ey's own E coefficient. Where it is negative, it shares that of Ex.
    ey_coefficient,
    /// The off-diagonal E coefficient at Ex and at Ey, times dy/dx.
    coupling_x,
    coupling_y,
    conductance_x,
    conductance_y,
    reluctance,
    /// The absorber's memory of each difference.
    psi_hz_x,
    psi_ey_x,
    psi_hz_y,
    psi_ex_y,
    shared_drive_x,
    shared_drive_y,
    shared_polarization_x,
    shared_current_x,
    shared_polarization_y,
    shared_current_y,
    branch_states,
    pole_set_x,
    pole_set_y,
    pole_total_x,
    pole_total_y,
    polarization_x,
    pole_current_x,
    polarization_y,
    pole_current_y,
  };

  static constexpr FieldSpec pole_state{.role = Role::state, .feature = dispersive, .layered = true};
  static constexpr std::array fields{
      FieldSpec{.role = Role::state, .has_sites = true},
      FieldSpec{.role = Role::state, .has_sites = true},
      FieldSpec{.role = Role::state, .has_sites = true},
      FieldSpec{.role = Role::scratch, .feature = anisotropic, .has_sites = true},
      FieldSpec{.role = Role::scratch, .feature = anisotropic, .has_sites = true},
      FieldSpec{Role::constant},
      FieldSpec{.role = Role::constant, .feature = anisotropic, .absent = -1},
      FieldSpec{Role::constant, anisotropic},
      FieldSpec{Role::constant, anisotropic},
      FieldSpec{Role::constant, conducting},
      FieldSpec{Role::constant, conducting},
      FieldSpec{.role = Role::constant, .feature = magnetic, .absent = 1},
      FieldSpec{Role::state, edge_x},
      FieldSpec{Role::state, edge_x},
      FieldSpec{Role::state, edge_y},
      FieldSpec{Role::state, edge_y},
      FieldSpec{Role::constant, transparent},
      FieldSpec{Role::constant, transparent},
      FieldSpec{Role::state, transparent},
      FieldSpec{Role::state, transparent},
      FieldSpec{Role::state, transparent},
      FieldSpec{Role::state, transparent},
      FieldSpec{.role = Role::state, .feature = split, .in_nodes = true},
      FieldSpec{Role::constant, dispersive},
      FieldSpec{Role::constant, dispersive},
      FieldSpec{Role::scratch, dispersive},
      FieldSpec{Role::scratch, dispersive},
      pole_state,
      pole_state,
      pole_state,
      pole_state,
  };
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
  /// A split node takes the currents, which only `anisotropic` keeps.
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

  /// The passes add up to 2, but each looks along y where the one before looked along x. Through a node, an
  /// edge sees the same six Hz as through the coupling.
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
