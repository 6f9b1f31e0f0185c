// What is read off a Yee grid between launches.
#pragma once

#include "kernels/core/operations.hpp"
#include "kernels/rules/te.hpp"

namespace stencilsim::rules {

/// A field before and after the last launch. If that took a single step, an H straddles the time of E.
template <class Real>
struct LastTwo {
  FieldView<Real> before;
  FieldView<Real> after;
};

/// A component at the points of the main field: the mean over two times and two neighbouring points. Either
/// pair may be one and the same.
template <class Real>
struct AtMainPoints {
  LastTwo<Real> field;
  /// The other point is `offset` away: along x if `along_x`, else along y.
  bool along_x;
  int offset;
  /// If the other point is outside 0 … points − 1, stand_in_factor times the point at stand_in replaces it.
  int points;
  int stand_in;
  double stand_in_factor;
  /// The cell that holds the point (0, 0).
  int first_x;
  int first_y;

  STENCILSIM_INLINE double operator()(int x, int y) const {
    const auto in_time = [&](int at) {
      const int i = first_x + (along_x ? at : x);
      const int j = first_y + (along_x ? y : at);
      return double{field.before(i, j)} + field.after(i, j);
    };
    const int here = along_x ? x : y;
    const int other = here + offset;
    return (in_time(here) +
            (other >= 0 && other < points ? in_time(other) : stand_in_factor * in_time(stand_in))) /
           4;
  }
};

/// Writes a window of a component for each of several samples. The map's rows count those of all windows.
template <class Real>
struct PackSamples {
  /// Its field and its output are those of the first sample.
  PackWindow<Real, AtMainPoints<Real>> first;
  /// The distances from one sample to the next.
  std::int64_t field_stride;
  std::int64_t out_stride;

  STENCILSIM_INLINE void operator()(int i, int row) const {
    const int sample = row / first.window.points.height;
    PackWindow<Real, AtMainPoints<Real>> own = first;
    own.source.field.after.data += sample * field_stride;
    own.source.field.before = own.source.field.after;
    own.out += sample * out_stride;
    own(i, row - sample * first.window.points.height);
  }
};

/// The field energy, in the rules' scaled units.
struct Energy {
  /// ε'E² + μ'·H(n − ½)·H(n + ½), which the scheme conserves exactly.
  double stored = 0;
  /// The energy of the fields' change in the last step. A static field has none.
  double changing = 0;

  STENCILSIM_INLINE Energy& operator+=(const Energy& other) {
    stored += other.stored;
    changing += other.changing;
    return *this;
  }
  STENCILSIM_INLINE Energy operator*(double factor) const { return {stored * factor, changing * factor}; }
};

/// The part of each point's cell that counts, along one axis.
struct EnergyShares {
  const double* nodes;
  const double* midpoints;
};

/// A point without an E coefficient holds no energy: it lies in metal, or a split node holds its energy.
STENCILSIM_INLINE double quotient_or_zero(double value, double e_coefficient) {
  return e_coefficient > 0 ? value / e_coefficient : 0;
}

STENCILSIM_INLINE Energy electric_energy(double before, double now, double e_coefficient,
                                         double conductance) {
  const double permittivity = quotient_or_zero(1, e_coefficient) - conductance / 2;
  return Energy{now * now, (now - before) * (now - before)} * (permittivity > 0 ? permittivity : 0.0);
}

template <class Real>
STENCILSIM_INLINE Energy electric_energy(const LastTwo<Real>& e, Real e_coefficient, Real conductance, int x,
                                         int y) {
  return electric_energy(e.before(x, y), e.after(x, y), e_coefficient, conductance);
}

template <class Real>
STENCILSIM_INLINE Energy magnetic_energy(const LastTwo<Real>& h, Real reluctance, int x, int y) {
  const double before = h.before(x, y);
  const double after = h.after(x, y);
  return Energy{before * after, (after - before) * (after - before)} *
         (reluctance == 1 ? 1.0 : quotient_or_zero(1, reluctance));
}

template <class Real>
struct TmEnergy {
  using Total = Energy;

  LastTwo<Real> ez, hx, hy;
  FieldView<Real> e_coefficient, conductance, reluctance_x, reluctance_y;
  double aspect;
  EnergyShares along_x, along_y;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    Energy sum = electric_energy(ez, e_coefficient(x, y), conductance(x, y), x, y) *
                 (along_x.nodes[x] * along_y.nodes[y]);
    sum += magnetic_energy(hx, reluctance_x(x, y), x, y) * (aspect * along_x.nodes[x] * along_y.midpoints[y]);
    return sum += magnetic_energy(hy, reluctance_y(x, y), x, y) * (along_x.midpoints[x] * along_y.nodes[y]);
  }
};

/// The split nodes, with their states before and after the last launch.
template <class Real>
struct SplitStates {
  NodeView nodes;
  /// The row of the whole grid that is stored first.
  int first_row;
  const Branch<Real>* branches;
  const Real* before;
  const Real* after;
};

/// What a point of Ex takes from its four nearest Ey, or the reverse.
struct Coupled {
  double field = 0;
  double sum = 0;
  double squares = 0;
  double squares_over_coefficients = 0;

  STENCILSIM_INLINE void add(double coupling, double other_field, double other_coefficient) {
    field += quotient_or_zero(coupling * other_field, other_coefficient);
    sum += coupling;
    squares += coupling * coupling;
    squares_over_coefficients += quotient_or_zero(coupling * coupling, other_coefficient);
  }

  /// D is not stored, so the energy is a series in the coupling. An interface gets its next two terms. Within
  /// a crystal, where the four couplings are nearly equal, the series is geometric and gets its sum. `aspect`
  /// turns these couplings into the opposite ones.
  [[nodiscard]] STENCILSIM_INLINE double energy(double own_field, double coefficient, double aspect) const {
    const double two_terms = quotient_or_zero(field * (field - own_field), coefficient);
    if (sum * sum < 0.99 * 4 * squares) return two_terms;
    const double ratio = quotient_or_zero(4 * aspect * squares_over_coefficients, coefficient);
    return ratio < 0.9 ? two_terms / (1 - ratio) : two_terms;
  }
};

template <class Real>
struct TeEnergy {
  using Total = Energy;

  LastTwo<Real> hz, ex, ey;
  FieldView<Real> e_coefficient, ey_coefficient, coupling_x, coupling_y, conductance_x, conductance_y,
      reluctance;
  SplitStates<Real> split;
  double aspect;
  EnergyShares along_x, along_y;
  Extent extent;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    Energy of_x = electric_energy(ex, e_coefficient(x, y), conductance_x(x, y), x, y);
    Energy of_y = electric_energy(ey, coefficient_of_ey(x, y), conductance_y(x, y), x, y);
    Coupled from_y;
    Coupled from_x;
    for (int corner = 0; corner < 4; ++corner) {
      const int east = wrapped(x + corner % 2, extent.width);
      const int south = wrapped(y - corner / 2, extent.height);
      const int west = wrapped(x - corner % 2, extent.width);
      const int north = wrapped(y + corner / 2, extent.height);
      if (const double pair = coupling_x(x, y) + coupling_y(east, south); pair != 0)
        from_y.add(pair, ey.after(east, south), coefficient_of_ey(east, south));
      if (const double pair = coupling_y(x, y) + coupling_x(west, north); pair != 0)
        from_x.add(aspect * pair, ex.after(west, north), e_coefficient(west, north));
    }
    if (from_y.field != 0) of_x.stored += from_y.energy(ex.after(x, y), e_coefficient(x, y), aspect);
    if (from_x.field != 0) of_y.stored += from_x.energy(ey.after(x, y), coefficient_of_ey(x, y), 1 / aspect);

    Energy sum = of_x * (aspect * along_x.midpoints[x] * along_y.nodes[y]);
    sum += of_y * (along_x.nodes[x] * along_y.midpoints[y]);
    if (const ListedNode* node = split.nodes.at(x, y - split.first_row)) {
      for (int b = 0; b < node->branch_count; ++b)
        sum += in_branch(split.branches[node->first_branch + b], node->first_state, x, y);
    }
    return sum += magnetic_energy(hz, reluctance(x, y), x, y) * (along_x.midpoints[x] * along_y.midpoints[y]);
  }

  /// A branch's energy, weighted by how much the edges that feed it count.
  [[nodiscard]] STENCILSIM_INLINE Energy in_branch(const Branch<Real>& branch, std::int64_t first_state,
                                                   int x, int y) const {
    double counted = 0;
    double all = 0;
    for (int side = 0; side < NodeEdge::count; ++side) {
      const auto [axis, dx, dy] = NodeEdge::on(side);
      const double part = (axis == 0 ? aspect : 1) * branch.weights[side] * branch.weights[side];
      counted += part * (axis == 0 ? along_x.midpoints[x + dx] * along_y.nodes[y]
                                   : along_x.nodes[x] * along_y.midpoints[y + dy]);
      all += part;
    }
    const std::int64_t field = first_state + branch.first_state;
    return electric_energy(split.before[field], split.after[field], branch.e_coefficient,
                           branch.conductance) *
           (all > 0 ? counted / all : 0);
  }

  [[nodiscard]] STENCILSIM_INLINE Real coefficient_of_ey(int x, int y) const {
    return ey_coefficient(x, y) >= 0 ? ey_coefficient(x, y) : e_coefficient(x, y);
  }
};

}  // namespace stencilsim::rules
