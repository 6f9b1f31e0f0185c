// Sums over a Cahn-Hilliard field, in float64.
#pragma once

#include <cmath>

#include "kernels/core/field.hpp"
#include "kernels/rules/cahn_hilliard.hpp"

namespace stencilsim::rules {

struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  STENCILSIM_INLINE Range& operator+=(const Range& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
    return *this;
  }
};

template <class Real>
struct RangeOf {
  using Total = Range;
  FieldView<Real> c;

  STENCILSIM_INLINE Total operator()(int x, int y) const { return {c(x, y), c(x, y)}; }
};

/// The free energy over 4W, and the mass, both per area of a cell.
template <class Real>
struct FreeEnergy {
  struct Total {
    double energy = 0;
    double mass = 0;
    Range range;

    STENCILSIM_INLINE Total& operator+=(const Total& other) {
      energy += other.energy;
      mass += other.mass;
      range += other.range;
      return *this;
    }
  };

  CahnHilliard<Real> equation;
  FieldView<Real> c;
  FieldView<Real> walls;
  Extent extent;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double here = c(x, y);
    const Tag<Real> closed = tag_in(walls(x, y));
    const double east = (closed & closed_east) != 0 ? 0 : c(x + 1 < extent.width ? x + 1 : 0, y) - here;
    const double north = (closed & closed_north) != 0 ? 0 : c(x, y + 1 < extent.height ? y + 1 : 0) - here;
    const double gradient = east * east + equation.aspect * north * north;
    return {equation.bulk_energy(here) + equation.stiffness * gradient / 2, here, {here, here}};
  }
};

/// The squared local error of an RKC step (Sommeijer, Shampine and Verwer, 1998), and the range at its end.
template <class Real>
struct RkcError {
  struct Total {
    double squares = 0;
    Range range;

    STENCILSIM_INLINE Total& operator+=(const Total& other) {
      squares += other.squares;
      range += other.range;
      return *this;
    }
  };

  FieldView<Real> start;
  FieldView<Real> start_rate;
  FieldView<Real> end;
  FieldView<Real> end_rate;
  double scaled_step;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double value = end(x, y);
    const double error =
        0.8 * (start(x, y) - value) + 0.4 * scaled_step * (double{start_rate(x, y)} + end_rate(x, y));
    return {error * error, {value, value}};
  }
};

}  // namespace stencilsim::rules
