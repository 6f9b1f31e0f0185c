// What Maxwell's equations share in both polarizations, on a Yee grid. A step takes (E at n − 1, H at n − ½)
// to (E at n, H at n + ½).
//
// The components are stored so scaled that Faraday's law has no coefficient, and a plain material is one
// number per cell. With μ₀' the background's permeability, the rules' materials are
//   ε' = ε·μ₀'·dx²/dt²,   conductance = σ·μ₀'·dx²/dt,   reluctance = μ₀'/μ,
//   e_coefficient = 1/(ε' + conductance/2).
#pragma once

#include "kernels/core/rule.hpp"
#include "kernels/rules/kerr.hpp"

// A rule lists its fields once, in a macro that calls FIELD(identifier, members of its FieldSpec) for each.
// These two turn that list into the enum of the fields' indices, and into their specs. A state's identifier
// is also its key in checkpoints, so it must never change.
#define STENCILSIM_FIELD_INDEX(identifier, ...) identifier,
#define STENCILSIM_FIELD_SPEC(identifier, ...) FieldSpec{__VA_ARGS__, .name = #identifier},

namespace stencilsim::rules {

/// The auxiliary differential equation (ADE) of one pole of a permittivity. The pole's current becomes
/// keep·current − restore·polarization + drive·E, and is added to its polarization. Drude, Lorentz and Debye
/// poles all have this form.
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

/// What the CPML and the walls do to the differences at one node or midpoint of an axis. The CPML's auxiliary
/// field ψ loses decay·(ψ + feed·difference), and the difference becomes direct·difference + ψ. `feed` and
/// `direct` include the wall's factor: 2 on a magnetic wall, where a node owns half a cell, and 0 on an
/// electric wall and beyond any wall.
template <class Real>
struct alignas(4 * sizeof(Real)) EdgePoint {
  Real decay = 0;
  Real feed = 0;
  Real direct = 1;
  /// The fraction that the absorber's true loss leaves of the component along this axis. That component lies
  /// on the other stagger, and is updated in the same pass.
  Real keep = 1;
};

/// An axis's EdgePoints, stored twice: as structs, which a GPU loads whole, and as one array for each member,
/// which a CPU loads in vectors.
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
    /// Ex and Ey see different permittivities.
    diagonal = 32,
    /// The point has the shared pole, which needs no table and no layer, unlike the poles of `dispersive`.
    transparent = 64,
    split = 128,
    /// The point has a Kerr effect: see kerr.hpp.
    nonlinear = 256,
    /// The point's displacement current is kept for others to read.
    shows_current = 512,
    /// The permittivity has off-diagonal entries too. Such a point is always `anisotropic`.
    coupled = 1024,
    anisotropic = diagonal | shows_current | coupled,
  };
  /// See cuda/rare_feature.hpp.
  static constexpr Features rare = nonlinear;
  /// Where along an axis a difference is taken.
  enum Point { node, midpoint };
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
  /// The table of pole sets. A set is as long as the grid has layers, and a cell's tag is where its set
  /// begins. The set at 0 is all zeros.
  const Pole<Real>* layer_table;
  /// Transparent materials share one undamped pole with this `restore`. Only its drive varies.
  Real shared_restore = 0;

  struct AxisValues {
    EdgePoint<Real> node;
    EdgePoint<Real> midpoint;
  };
  static constexpr std::array<Features, 2> axis_features{YeeFeatures::edge_x, YeeFeatures::edge_y};

  [[nodiscard]] STENCILSIM_INLINE AxisValues axis_values(int axis, int at) const {
    const Axis& tables = axis == 0 ? x : y;
    return {tables.nodes[at], tables.midpoints[at]};
  }

 protected:
  /// The EdgePoint at a cell's node or midpoint, along the axis of `Edge`.
  template <Features Edge, YeeFeatures::Point At, class Cell>
  STENCILSIM_INLINE static EdgePoint<Real> edge_point(const Cell& cell) {
    const AxisValues& values = cell.of_axis[Edge == YeeFeatures::edge_x ? 0 : 1];
    return At == YeeFeatures::node ? values.node : values.midpoint;
  }

  /// Returns a difference as the walls and the CPML change it, and advances its auxiliary field ψ.
  template <Features Edge, YeeFeatures::Point At, int Psi, class Cell>
  STENCILSIM_INLINE static Real bounded(Real difference, Cell& cell) {
    if constexpr (Cell::has(Edge)) {
      const EdgePoint<Real> point = edge_point<Edge, At>(cell);
      cell[Psi] = fused(-point.decay, fused(point.feed, difference, cell[Psi]), cell[Psi]);
      difference = fused(point.direct, difference, cell[Psi]);
    }
    return difference;
  }

  /// Applies the absorber's true loss. `At` is what this pass gave bounded() for the same axis.
  template <Features Edge, YeeFeatures::Point At, int Field, class Cell>
  STENCILSIM_INLINE static void damp(Cell& cell) {
    if constexpr (Cell::has(Edge)) cell[Field] *= edge_point<Edge, At>(cell).keep;
  }

  /// Advances the pole of the cell's layer, and adds its current to the total.
  template <int E, int Polarization, int Current, int Total, class Cell>
  STENCILSIM_INLINE static void polarize(Cell& cell, const Pole<Real>& pole) {
    pole.advance(cell[E], cell[Polarization], cell[Current]);
    cell[Total] += cell[Current];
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

  /// The curl of H less the conduction current and the poles' current, whose sum it resets to 0.
  template <int E, int Conductance, int PoleCurrent, class Cell>
  STENCILSIM_INLINE static Real displacement_current(Real curl, Cell& cell) {
    if constexpr (Cell::has(YeeFeatures::conducting)) curl = fused(-cell[Conductance], cell[E], curl);
    if constexpr (Cell::has(YeeFeatures::dispersive)) {
      curl -= cell[PoleCurrent];
      // A sum that starts with this zero is exactly its first term, which spares an addition.
      cell[PoleCurrent] = -Real{0};
    }
    return curl;
  }
};

}  // namespace stencilsim::rules
