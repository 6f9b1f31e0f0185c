// What is measured of a Cahn-Hilliard field. Sums are in float64.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/core/layout.hpp"
#include "kernels/rules/cahn_hilliard.hpp"

namespace stencilsim::rules {

template <class Real>
inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  /// A NaN could be anything.
  STENCILSIM_INLINE static Range of(double value) {
    return std::isnan(value) ? Range{-HUGE_VAL, HUGE_VAL} : Range{value, value};
  }
  [[nodiscard]] STENCILSIM_INLINE double width() const { return high - low; }
  [[nodiscard]] STENCILSIM_INLINE double middle() const { return (low + high) / 2; }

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

  STENCILSIM_INLINE Total operator()(int x, int y) const { return Range::of(c(x, y)); }
};

/// A field that is NaN outside the domain.
template <class Real>
struct InDomain {
  FieldView<Real> field;
  FieldView<Real> walls;

  STENCILSIM_INLINE Real operator()(int x, int y) const {
    return Wall<Real>{walls(x, y)}.has(outside_domain) ? not_a_number<Real> : field(x, y);
  }
};

/// The double well in place of a formula for f/U, for kernels that are compiled ahead.
struct DoubleWellEnergy : DoubleWell<double> {
  STENCILSIM_INLINE std::array<double, 1> operator()(std::array<double, 1> c) const { return {energy(c[0])}; }
};
using EnergyFormula = Formulas<double, 1, 1>;

/// The parts of the free energy, over U, and the mass, all per area of a cell.
struct EnergySums {
  /// The energy of the bulk and of the walls.
  double local = 0;
  /// dx²·|∇c|².
  double gradient = 0;
  double mass = 0;
  Range range;

  STENCILSIM_INLINE EnergySums& operator+=(const EnergySums& other) {
    local += other.local;
    gradient += other.gradient;
    mass += other.mass;
    range += other.range;
    return *this;
  }
};

template <class Real, class Bulk>
struct FreeEnergy {
  using Total = EnergySums;

  Bulk formulas;
  Range phases;
  /// The common tangent: f/U at the low phase, and its slope.
  double low_energy;
  double tangent_slope;
  double aspect;
  FieldView<Real> c;
  FieldView<Real> walls;
  FieldView<Real> cuts;
  Extent extent;

  [[nodiscard]] STENCILSIM_INLINE std::array<double, 1> formula_inputs(int x, int y) const {
    return {c(x, y)};
  }

  STENCILSIM_INLINE Total operator()(int x, int y, std::array<double, 1> bulk) const {
    const Wall<Real> wall{walls(x, y)};
    if (wall.has(outside_domain) && wall.has(closed_all_round)) return {};
    const Cut<Real> cut{cuts(x, y)};
    const double here = c(x, y);
    const double east = wall.has(closed_east) ? 0 : c(x + 1 < extent.width ? x + 1 : 0, y) - here;
    const double north = wall.has(closed_north) ? 0 : c(x, y + 1 < extent.height ? y + 1 : 0) - here;
    const double offset = here - phases.middle();
    const double at_wall =
        wall.wetting() * offset * (offset * offset / 3 - phases.width() * phases.width() / 4);
    const double capacity = 1.0 / cut.inverse_capacity();
    return {capacity * (padded_bulk(here, bulk[0], cut.padding()) + at_wall),
            (1 - cut.template covered<1, 0>()) * east * east +
                aspect * (1 - cut.template covered<0, 1>()) * north * north,
            capacity * here, wall.has(outside_domain) ? Range{} : Range{here, here}};
  }

  [[nodiscard]] STENCILSIM_INLINE double padded_bulk(double value, double f, double padding) const {
    if (padding == 0 || value <= phases.low || value >= phases.high) return f;
    return f + padding * (low_energy + tangent_slope * (value - phases.low) - f);
  }
};

/// A bound on the rate at which f″ alone makes a cell relax. Beside a deep well, a cell's huge f″ meets the
/// mobility of a face that lies halfway up the interface.
template <class Real>
struct CellDiffusion {
  using Total = Range;

  /// The formulas give f″/U, and the mobilities of the west, east, south and north faces.
  MaterialFormulas<Real, 4> formulas;
  Real aspect;
  FieldView<Real> c;
  FieldView<Real> walls;
  FieldView<Real> cuts;
  Extent extent;

  [[nodiscard]] STENCILSIM_INLINE std::array<Real, 5> formula_inputs(int x, int y) const {
    const Real here = c(x, y);
    const auto toward = [&](int i, int j) {
      return face_concentration(here, c(wrapped(i, extent.width), wrapped(j, extent.height)));
    };
    return {here, toward(x - 1, y), toward(x + 1, y), toward(x, y - 1), toward(x, y + 1)};
  }

  STENCILSIM_INLINE Total operator()(int x, int y, const std::array<Real, 5>& material) const {
    const Wall<Real> wall{walls(x, y)};
    const auto through = [&](WallFlag face, Real mobility) {
      return wall.has(face) ? Real{0} : usable_mobility(mobility);
    };
    const Real faces = through(closed_west, material[1]) + through(closed_east, material[2]) +
                       aspect * (through(closed_south, material[3]) + through(closed_north, material[4]));
    return {0, 2 * material[0] * faces * Cut<Real>{cuts(x, y)}.inverse_capacity()};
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
