// What Maxwell's equations share in both polarizations, on a Yee grid. A step takes (E at n − 1, H at n − ½)
// to (E at n, H at n + ½).
//
// The components are stored so scaled that Faraday's law has no coefficient, and a plain material is one
// number per cell. With μ₀' the background's permeability, the rules' materials are
//   ε' = ε·μ₀'·dx²/dt²,   conductance = σ·μ₀'·dx²/dt,   gain = 1/(ε' + conductance/2),   reluctance = μ₀'/μ.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim::rules {

/// One pole of a permittivity. Its current becomes keep·current − restore·polarization + drive·E, and is
/// added to its polarization. Drude, Lorentz and Debye poles all have this form.
template <class Real>
struct alignas(4 * sizeof(Real)) Pole {
  Real keep;
  Real restore;
  Real drive;

  STENCILSIM_INLINE void advance(Real field, Real& polarization, Real& current) const {
    current = fused(keep, current, fused(-restore, polarization, drive * field));
    polarization += current;
  }
};

/// What the grid's sides do to the differences at one node or midpoint of an axis. The absorber's memory
/// loses decay·(itself + feed·difference), and the difference becomes direct·difference + memory. Both
/// factors hold the wall's: 2 on a magnetic wall, where a node owns half a cell, and 0 on an electric wall
/// and beyond any.
template <class Real>
struct alignas(4 * sizeof(Real)) EdgePoint {
  Real decay = 0;
  Real feed = 0;
  Real direct = 1;
  /// What the absorber's true loss leaves of the component along this axis. That lies on the other stagger,
  /// and is updated in the same pass.
  Real keep = 1;
};

/// The same points twice over, as AxisTables: a GPU loads one whole, and a CPU several at once.
template <class Real>
struct EdgeTables {
  const EdgePoint<Real>* points;
  const Real* decay;
  const Real* feed;
  const Real* direct;
  const Real* keep;

  STENCILSIM_INLINE EdgePoint<Real> operator[](int at) const {
#ifdef __CUDA_ARCH__
    return points[at];
#else
    return {decay[at], feed[at], direct[at], keep[at]};
#endif
  }
};

struct YeeFeatures {
  enum Feature : Features {
    edge_x = 1,
    edge_y = 2,
    conducting = 4,
    magnetic = 8,
    dispersive = 16,
    anisotropic = 32,
    /// The shared pole. Unlike those of `dispersive`, it needs no table and no layer.
    transparent = 64,
    split = 128,
  };
};

template <class R>
struct Yee {
  using Real = R;

  struct Axis {
    EdgeTables<Real> nodes;
    EdgeTables<Real> midpoints;
  };

  /// dx²/dy².
  Real aspect;
  Axis x;
  Axis y;
  /// A set of poles is as long as the grid has layers, and a cell's tag is where its set begins. The one at
  /// 0 is all zeros.
  const Pole<Real>* poles;
  /// Transparent materials share one undamped pole with this `restore`. Only its drive varies.
  Real shared_restore = 0;

 protected:
  /// A difference as the walls and the absorber (a CPML) change it.
  template <Features Edge, int Psi, class Cell>
  STENCILSIM_INLINE static Real bounded(Real difference, Cell& cell, EdgeTables<Real> tables, int at) {
    if constexpr (Cell::has(Edge)) {
      const EdgePoint<Real> point = tables[at];
      cell[Psi] = fused(-point.decay, fused(point.feed, difference, cell[Psi]), cell[Psi]);
      difference = fused(point.direct, difference, cell[Psi]);
    }
    return difference;
  }

  /// The absorber's true loss. It takes the tables with which this pass has bounded that axis.
  template <Features Edge, int Field, class Cell>
  STENCILSIM_INLINE static void damp(Cell& cell, EdgeTables<Real> tables, int at) {
    if constexpr (Cell::has(Edge)) cell[Field] *= tables[at].keep;
  }

  /// Advances the pole of the cell's layer, and adds its current to `total`.
  STENCILSIM_INLINE void polarize(Tag<Real> set, int layer, Real field, Real& polarization, Real& current,
                                  Real& total) const {
    poles[static_cast<int>(set) + layer].advance(field, polarization, current);
    total += current;
  }

  /// Advances the shared pole, and returns what it leaves of the curl of H.
  template <int E, int Drive, int Polarization, int Current, class Cell>
  STENCILSIM_INLINE Real past_shared_pole(Real curl, Cell& cell) const {
    if constexpr (Cell::has(YeeFeatures::transparent)) {
      Pole<Real>{1, shared_restore, cell[Drive]}.advance(cell[E], cell[Polarization], cell[Current]);
      curl -= cell[Current];
    }
    return curl;
  }

  /// What the material leaves of the curl of H to change E. It uses up the poles' current.
  template <int E, int Conductance, int PoleCurrent, class Cell>
  STENCILSIM_INLINE static Real displacement_current(Real curl, Cell& cell) {
    if constexpr (Cell::has(YeeFeatures::conducting)) curl = fused(-cell[Conductance], cell[E], curl);
    if constexpr (Cell::has(YeeFeatures::dispersive)) {
      curl -= cell[PoleCurrent];
      cell[PoleCurrent] = 0;
    }
    return curl;
  }
};

}  // namespace stencilsim::rules
