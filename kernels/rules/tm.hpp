// Maxwell's equations in TM polarization on a Yee grid. Cell (i, j) holds Ez at node (i, j), Hx at
// (i, j + ½) and Hy at (i + ½, j). A step takes (E at n − 1, H at n − ½) to (E at n, H at n + ½).
//
// H is stored as hx = Hx·μ₀'·dy/dt and hy = Hy·μ₀'·dx/dt, where μ₀' is the background's permeability. Its
// update then has no coefficient, and the bare rule needs one number per cell.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim::rules {

/// What the grid's sides do to differences along one axis. Each is an AxisTable.
template <class Real>
struct YeeAxis {
  struct Points {
    /// The absorber's 1 − exp(−σ·dt).
    const Real* decay;
    /// 2 at a node on a magnetic wall, which owns half a cell; 0 beyond a wall; otherwise 1.
    const Real* wall_factor;
  };
  Points nodes;
  Points midpoints;
};

/// The names of the TM rule, in either precision.
struct TmLayout {
  enum Feature : Features {
    absorber_x = 1,
    absorber_y = 2,
    conducting = 4,
    magnetic = 8,
    magnetic_wall = 16
  };
  enum Name {
    ez,
    hx,
    hy,
    /// 1/(ε' + σ'/2) with ε' = ε·μ₀'·dx²/dt²; 0 in metal and on an electric wall.
    gain,
    /// σ' = σ·μ₀'·dx²/dt.
    conductance,
    /// μ₀'/μ at Hx and at Hy.
    reluctance_x,
    reluctance_y,
    /// The absorber's memory of each difference.
    psi_hy_x,
    psi_ez_x,
    psi_hx_y,
    psi_ez_y,
  };

  static constexpr std::array fields{
      FieldSpec{.role = Role::state, .has_sites = true},
      FieldSpec{.role = Role::state, .has_sites = true},
      FieldSpec{.role = Role::state, .has_sites = true},
      FieldSpec{.role = Role::constant},
      FieldSpec{.role = Role::constant, .feature = conducting},
      FieldSpec{.role = Role::constant, .feature = magnetic, .absent = 1},
      FieldSpec{.role = Role::constant, .feature = magnetic, .absent = 1},
      FieldSpec{.role = Role::state, .feature = absorber_x},
      FieldSpec{.role = Role::state, .feature = absorber_x},
      FieldSpec{.role = Role::state, .feature = absorber_y},
      FieldSpec{.role = Role::state, .feature = absorber_y},
  };
  static constexpr std::array variants{
      Variant{},
      Variant{conducting},
      Variant{.features = absorber_x, .in_columns = true},
      Variant{absorber_y},
      Variant{absorber_x | absorber_y | conducting},
      Variant{absorber_x | absorber_y | conducting | magnetic | magnetic_wall},
  };

  struct Ampere : Pass<Writes<ez, psi_hy_x, psi_hx_y>, At<hy, -1, 0>, At<hx, 0, -1>> {};
  struct Faraday : Pass<Writes<hx, hy, psi_ez_x, psi_ez_y>, At<ez, 1, 0>, At<ez, 0, 1>> {};
  using Passes = std::tuple<Ampere, Faraday>;
};

template <class R>
struct Tm : TmLayout {
  using Real = R;

  /// dx²/dy².
  Real aspect;
  YeeAxis<Real> x;
  YeeAxis<Real> y;

  template <class Cell>
  STENCILSIM_INLINE void apply(Ampere /*pass*/, Cell& cell) const {
    const Real along_x =
        bounded<absorber_x, psi_hy_x>(cell[hy] - neighbour<hy, -1, 0>(cell), cell, x.nodes, cell.x);
    const Real along_y =
        bounded<absorber_y, psi_hx_y>(cell[hx] - neighbour<hx, 0, -1>(cell), cell, y.nodes, cell.y);
    Real current = fused(-aspect, along_y, along_x);
    if constexpr (Cell::has(conducting)) current = fused(-cell[conductance], cell[ez], current);
    cell[ez] = fused(cell[gain], current, cell[ez]);
  }

  template <class Cell>
  STENCILSIM_INLINE void apply(Faraday /*pass*/, Cell& cell) const {
    Real along_x =
        bounded<absorber_x, psi_ez_x>(neighbour<ez, 1, 0>(cell) - cell[ez], cell, x.midpoints, cell.x);
    Real along_y =
        bounded<absorber_y, psi_ez_y>(neighbour<ez, 0, 1>(cell) - cell[ez], cell, y.midpoints, cell.y);
    if constexpr (Cell::has(magnetic)) {
      along_x *= cell[reluctance_y];
      along_y *= cell[reluctance_x];
    }
    cell[hx] -= along_y;
    cell[hy] += along_x;
  }

 private:
  /// A difference as the walls and the absorber (a CPML) change it.
  template <Feature Absorber, Name Psi, class Cell>
  STENCILSIM_INLINE static Real bounded(Real difference, Cell& cell, typename YeeAxis<Real>::Points points,
                                        int at) {
    if constexpr (Cell::has(magnetic_wall)) difference *= points.wall_factor[at];
    if constexpr (Cell::has(Absorber)) {
      cell[Psi] = fused(-points.decay[at], cell[Psi] + difference, cell[Psi]);
      difference += cell[Psi];
    }
    return difference;
  }
};

}  // namespace stencilsim::rules
