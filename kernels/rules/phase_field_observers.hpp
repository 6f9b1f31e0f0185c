// What is measured of a phase field. Sums are in float64.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/core/layout.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/rules/phase_field_walls.hpp"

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
  [[nodiscard]] STENCILSIM_INLINE double size() const { return -low > high ? -low : high; }

  STENCILSIM_INLINE Range& operator+=(const Range& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
    return *this;
  }
};

/// Whether a cell holds no material. A grid without a domain gives no `walls`.
template <class Real>
STENCILSIM_INLINE bool is_empty_at(const FieldView<Real>& walls, int x, int y) {
  return walls.data != nullptr && Wall<Real>{walls(x, y)}.is_empty();
}

template <class Real>
struct RangeOf {
  using Total = Range;
  FieldView<Real> field;
  FieldView<Real> walls = {};

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    return is_empty_at(walls, x, y) ? Range{} : Range::of(field(x, y));
  }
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

/// In the sums, a cell counts by its capacity. The range is that of the cells that snapshots show.
struct Totals {
  double sum = 0;
  double cells = 0;
  Range range;

  STENCILSIM_INLINE Totals& operator+=(const Totals& other) {
    sum += other.sum;
    cells += other.cells;
    range += other.range;
    return *this;
  }
};

template <class Real>
struct TotalsOf {
  using Total = Totals;
  FieldView<Real> field;
  FieldView<Real> walls;
  FieldView<Real> capacities;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double value = field(x, y);
    if (walls.data == nullptr) return {value, 1, Range::of(value)};
    const Wall<Real> wall{walls(x, y)};
    if (wall.is_empty()) return {};
    const double capacity = capacities(x, y);
    return {capacity * value, capacity, wall.has(outside_domain) ? Range{} : Range::of(value)};
  }
};

/// A step's local error in one field, and the field's values at its end.
struct StepError {
  double squares = 0;
  Range errors;
  Range values;

  STENCILSIM_INLINE StepError& operator+=(const StepError& other) {
    squares += other.squares;
    errors += other.errors;
    values += other.values;
    return *this;
  }
};

/// The estimate of Sommeijer, Shampine and Verwer (1998). A NaN shows in the squares alone.
template <class Real>
struct RkcError {
  using Total = StepError;
  FieldView<Real> start;
  FieldView<Real> start_rate;
  FieldView<Real> end;
  FieldView<Real> end_rate;
  FieldView<Real> walls;
  double scaled_step;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    if (is_empty_at(walls, x, y)) return {};
    const double value = end(x, y);
    const double error =
        0.8 * (start(x, y) - value) + 0.4 * scaled_step * (double{start_rate(x, y)} + end_rate(x, y));
    return {error * error, {error, error}, {value, value}};
  }
};

/// How a field's rate answers a perturbation. Where that is not finite, it counts as 0.
template <class Real>
struct Response {
  struct Total {
    Range range;
    double undefined = 0;

    STENCILSIM_INLINE Total& operator+=(const Total& other) {
      range += other.range;
      undefined += other.undefined;
      return *this;
    }
  };

  FieldView<Real> rate;
  FieldView<Real> perturbed_rate;

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    const double change = double{perturbed_rate(x, y)} - rate(x, y);
    return change - change == 0 ? Total{{change, change}, 0} : Total{{0, 0}, 1};
  }
};

/// Writes state + factor·response for each stored cell. Without a response it takes an uneven checkerboard,
/// which is near the fastest mode of most equations and has a share of all others.
template <class Real>
struct Perturb {
  FieldView<Real> state;
  Response<Real> response;
  double factor;
  int stream;
  /// The row of the whole grid that is stored first.
  int first_row;
  Real* out;

  STENCILSIM_INLINE void operator()(int x, int row) const {
    const int y = wrapped(first_row + row, state.period);
    const double direction = response.rate.data != nullptr ? response(x, y).range.low : checkerboard(x, y);
    out[state.layout.in_rows(x, row)] = static_cast<Real>(state(x, y) + factor * direction);
  }

  [[nodiscard]] STENCILSIM_INLINE double checkerboard(int x, int y) const {
    const double unevenness = philox(stream, x, y).word[0] * 0x1p-33;
    return (x + y) % 2 == 0 ? 1 - unevenness : unevenness - 1;
  }
};

}  // namespace stencilsim::rules
