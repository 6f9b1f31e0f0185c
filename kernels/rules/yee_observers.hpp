// What is read off a Yee grid between launches.
#pragma once

#include <array>

#include "kernels/core/operations.hpp"
#include "kernels/rules/te.hpp"

namespace stencilsim::rules {

/// A field before and after the last launch. If that took a single step, an H straddles the time of E.
template <class Real>
struct LastTwo {
  FieldView<Real> before;
  FieldView<Real> after;

  [[nodiscard]] STENCILSIM_INLINE std::array<double, 2> at(int x, int y) const {
    return {before.row(y)[x], after.row(y)[x]};
  }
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
      const auto [before, after] = field.at(i, j);
      return before + after;
    };
    const int here = along_x ? x : y;
    const int other = here + offset;
    return (in_time(here) +
            (other >= 0 && other < points ? in_time(other) : stand_in_factor * in_time(stand_in))) /
           4;
  }
};

/// Writes a window of a component for each of several samples.
template <class Real>
struct PackSamples {
  /// Its field and its output are those of the first sample.
  PackWindow<Real, AtMainPoints<Real>> first;
  int count;
  /// The distances from one sample to the next.
  std::int64_t field_stride;
  std::int64_t out_stride;

  STENCILSIM_INLINE void operator()(int i, int j) const {
    PackWindow<Real, AtMainPoints<Real>> own = first;
    for (int sample = 0; sample < count; ++sample) {
      own.source.field.before = own.source.field.after;
      own(i, j);
      own.source.field.after.data += field_stride;
      own.out += out_stride;
    }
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

/// A Kerr effect stores 3/2 of the work that E times its polarization stands for.
STENCILSIM_INLINE Energy electric_energy(std::array<double, 2> e, double e_coefficient, double conductance,
                                         double kerr_polarization = 0) {
  const auto [before, now] = e;
  const double inverse = quotient_or_zero(1, e_coefficient);
  const double permittivity = inverse - conductance / 2;
  Energy energy =
      Energy{now * now, (now - before) * (now - before)} * (permittivity > 0 ? permittivity : 0.0);
  energy.stored += 1.5 * inverse * now * kerr_polarization;
  return energy;
}

STENCILSIM_INLINE Energy magnetic_energy(std::array<double, 2> h, double reluctance) {
  const auto [before, after] = h;
  return Energy{before * after, (after - before) * (after - before)} *
         (reluctance == 1 ? 1.0 : quotient_or_zero(1, reluctance));
}

template <class Real>
struct TmEnergy {
  using Total = Energy;

  LastTwo<Real> ez, hx, hy;
  FieldView<Real> e_coefficient, conductance, kerr_polarization, reluctance_x, reluctance_y;
  double aspect;
  EnergyShares along_x, along_y;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    // On a GPU, a load that follows a division waits for it.
    const std::array fields{ez.at(x, y), hx.at(x, y), hy.at(x, y)};
    const std::array reluctances{reluctance_x.in_blocks(x, y), reluctance_y.in_blocks(x, y)};
    const std::array shares{along_x.nodes[x] * along_y.nodes[y],
                            aspect * along_x.nodes[x] * along_y.midpoints[y],
                            along_x.midpoints[x] * along_y.nodes[y]};
    Energy sum = electric_energy(fields[0], e_coefficient.row(y)[x], conductance.in_blocks(x, y),
                                 kerr_polarization.in_blocks(x, y)) *
                 shares[0];
    sum += magnetic_energy(fields[1], reluctances[0]) * shares[1];
    return sum += magnetic_energy(fields[2], reluctances[1]) * shares[2];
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
    const double weight = quotient_or_zero(coupling, other_coefficient);
    field += weight * other_field;
    sum += coupling;
    squares += coupling * coupling;
    squares_over_coefficients += weight * coupling;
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
      kerr_polarization_x, kerr_polarization_y, reluctance;
  SplitStates<Real> split;
  double aspect;
  EnergyShares along_x, along_y;
  Extent extent;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    // On a GPU, a load that follows a division waits for it.
    const std::array fields{ex.at(x, y), ey.at(x, y), hz.at(x, y)};
    const std::array coefficients{e_coefficient.row(y)[x], coefficient_of_ey(x, y),
                                  reluctance.in_blocks(x, y)};
    const std::array conductances{conductance_x.in_blocks(x, y), conductance_y.in_blocks(x, y)};
    const std::array kerr{kerr_polarization_x.in_blocks(x, y), kerr_polarization_y.in_blocks(x, y)};
    const std::array shares{aspect * along_x.midpoints[x] * along_y.nodes[y],
                            along_x.nodes[x] * along_y.midpoints[y],
                            along_x.midpoints[x] * along_y.midpoints[y]};
    Energy of_x = electric_energy(fields[0], coefficients[0], conductances[0], kerr[0]);
    Energy of_y = electric_energy(fields[1], coefficients[1], conductances[1], kerr[1]);
    // Each cell beside a coupling or a split node has that feature.
    const bool is_anisotropic = coupling_x.has_feature(x, y);
    if (is_anisotropic) add_couplings(x, y, of_x, of_y);

    Energy sum = of_x * shares[0];
    sum += of_y * shares[1];
    if (const ListedNode* node = is_anisotropic ? split.nodes.at(x, y - split.first_row) : nullptr) {
      for (int b = 0; b < node->branch_count; ++b)
        sum += in_branch(split.branches[node->first_branch + b], node->first_state, x, y);
    }
    return sum += magnetic_energy(fields[2], coefficients[2]) * shares[2];
  }

  STENCILSIM_INLINE void add_couplings(int x, int y, Energy& of_x, Energy& of_y) const {
    const std::array east{x, x + 1 < extent.width ? x + 1 : 0};
    const std::array west{x, (x > 0 ? x : extent.width) - 1};
    const std::array north{y, y + 1 < extent.height ? y + 1 : 0};
    const std::array south{y, (y > 0 ? y : extent.height) - 1};
    std::array<double, 4> with_y{};
    std::array<double, 4> with_x{};
    for (int i = 0; i < 4; ++i) {
      with_y[i] = coupling_x.in_blocks(x, y) + coupling_y.in_blocks(east[i % 2], south[i / 2]);
      with_x[i] = coupling_y.in_blocks(x, y) + coupling_x.in_blocks(west[i % 2], north[i / 2]);
    }
    Coupled from_y;
    Coupled from_x;
    for (int i = 0; i < 4; ++i) {
      if (with_y[i] != 0)
        from_y.add(with_y[i], ey.after.row(south[i / 2])[east[i % 2]],
                   coefficient_of_ey(east[i % 2], south[i / 2]));
      if (with_x[i] != 0)
        from_x.add(aspect * with_x[i], ex.after.row(north[i / 2])[west[i % 2]],
                   e_coefficient.row(north[i / 2])[west[i % 2]]);
    }
    if (from_y.field != 0) of_x.stored += from_y.energy(ex.after(x, y), e_coefficient(x, y), aspect);
    if (from_x.field != 0) of_y.stored += from_x.energy(ey.after(x, y), coefficient_of_ey(x, y), 1 / aspect);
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
    const double now = split.after[field];
    return electric_energy({split.before[field], now}, branch.e_coefficient, branch.conductance,
                           branch.kerr * now * now * now) *
           (all > 0 ? counted / all : 0);
  }

  [[nodiscard]] STENCILSIM_INLINE Real coefficient_of_ey(int x, int y) const {
    const Real own = ey_coefficient.in_blocks(x, y);
    const Real shared = e_coefficient.row(y)[x];
    return own >= 0 ? own : shared;
  }
};

}  // namespace stencilsim::rules
