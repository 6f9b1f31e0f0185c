// What is read off TM fields between launches. The last launch must have taken a single step, so that H is
// known half a step before and half a step after E.
#pragma once

#include "kernels/core/field.hpp"

namespace stencilsim::rules {

template <class Real>
struct StraddlingField {
  FieldView<Real> before;
  FieldView<Real> after;
};

/// A component of H at the nodes and the time of E.
template <class Real>
struct MagneticAtNodes {
  StraddlingField<Real> h;
  /// Whether it is staggered along x, or along y.
  bool along_x;
  /// The value half a cell before node 0 is this factor times the one at this index.
  int mirror_index;
  double mirror_factor;

  STENCILSIM_INLINE double operator()(int x, int y) const {
    const auto in_time = [&](int at) {
      const int i = along_x ? at : x;
      const int j = along_x ? y : at;
      return double{h.before(i, j)} + h.after(i, j);
    };
    const int node = along_x ? x : y;
    return (in_time(node) + (node > 0 ? in_time(node - 1) : mirror_factor * in_time(mirror_index))) / 4;
  }
};

/// ε'E² + μ'·H(n − ½)·H(n + ½), which the scheme conserves exactly, in the rule's scaled units.
template <class Real>
struct TmEnergy {
  using Total = double;

  /// The part of each point's cell that counts, along one axis.
  struct Shares {
    const double* nodes;
    const double* midpoints;
  };

  FieldView<Real> ez;
  StraddlingField<Real> hx;
  StraddlingField<Real> hy;
  FieldView<Real> gain;
  FieldView<Real> conductance;
  FieldView<Real> reluctance_x;
  FieldView<Real> reluctance_y;
  double aspect;
  Shares along_x;
  Shares along_y;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double field = ez(x, y);
    const double permittivity = gain(x, y) > 0 ? 1.0 / gain(x, y) - conductance(x, y) / 2.0 : 0.0;
    const double electric = (permittivity > 0 ? permittivity : 0.0) * field * field;
    const double magnetic_x = aspect * hx.before(x, y) * hx.after(x, y) / reluctance_x(x, y);
    const double magnetic_y = double{hy.before(x, y)} * hy.after(x, y) / reluctance_y(x, y);
    return along_x.nodes[x] * (along_y.nodes[y] * electric + along_y.midpoints[y] * magnetic_x) +
           along_x.midpoints[x] * along_y.nodes[y] * magnetic_y;
  }
};

}  // namespace stencilsim::rules
