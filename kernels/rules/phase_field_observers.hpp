// What is measured of a phase field. Sums are in float64.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/core/extent.hpp"
#include "kernels/core/layout.hpp"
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

/// Whether a cell holds no material. A grid without a domain gives no `walls`, and a sparse one's `field`
/// leaves out the blocks that hold none.
template <class Real>
STENCILSIM_INLINE bool is_empty_at(const FieldView<Real>& field, const FieldView<Real>& walls, int x, int y) {
  return walls.data != nullptr && (!field.stores(x, y) || Wall<Real>{walls(x, y)}.is_empty());
}

template <class Real>
struct RangeOf {
  using Total = Range;
  FieldView<Real> field;
  FieldView<Real> walls = {};

  STENCILSIM_INLINE Total operator()(int x, int y) const {
    return is_empty_at(field, walls, x, y) ? Range{} : Range::of(field(x, y));
  }
};

/// A field that is NaN outside the domain.
template <class Real>
struct InDomain {
  FieldView<Real> field;
  FieldView<Real> walls;

  STENCILSIM_INLINE Real operator()(int x, int y) const {
    return !field.stores(x, y) || Wall<Real>{walls(x, y)}.has(outside_domain) ? not_a_number<Real>
                                                                              : field(x, y);
  }
  [[nodiscard]] STENCILSIM_INLINE unsigned wall_flags(int x, int y) const {
    return static_cast<unsigned>(tag_in(walls(x, y)));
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
    if (is_empty_at(field, walls, x, y)) return {};
    const double capacity = capacities(x, y);
    return {capacity * value, capacity, wall.has(outside_domain) ? Range{} : Range::of(value)};
  }
};

/// A step's local error in one field, and the field's values at its end.
struct StepError {
  double squares = 0;
  Range errors;
  Range values;
  /// What the rates at the step's start, and those at its end, would change in such a step.
  Range early_changes = {};
  Range late_changes = {};

  STENCILSIM_INLINE StepError& operator+=(const StepError& other) {
    squares += other.squares;
    errors += other.errors;
    values += other.values;
    early_changes += other.early_changes;
    late_changes += other.late_changes;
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
    if (is_empty_at(end, walls, x, y)) return {};
    const std::int64_t i = end.index(x, y);
    const double value = end.data[i];
    const double error =
        0.8 * (start.data[i] - value) + 0.4 * scaled_step * (double{start_rate.data[i]} + end_rate.data[i]);
    const double early = scaled_step * start_rate.data[i];
    const double late = scaled_step * end_rate.data[i];
    return {error * error, {error, error}, {value, value}, {early, early}, {late, late}};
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
    return std::abs(change) < HUGE_VAL ? Total{{change, change}, 0} : Total{{0, 0}, 1};
  }
};

/// Writes state + factor·direction, in each stored cell of arrays with one layout. The direction is the
/// Response or, `AtFirst`, an uneven checkerboard: that is near the fastest mode of most equations, and has a
/// share of all others.
template <class Real, bool AtFirst, bool IsSparse>
struct Perturb {
  Layout layout;
  const Real* state;
  const Real* rate;
  const Real* perturbed_rate;
  Real* out;
  double factor;
  /// Tells one field's checkerboard from another's.
  unsigned salt;
  /// The row of the whole grid that is stored first, and that grid's extent.
  int first_row;
  Extent extent;
  /// See Slab::plane.
  int plane;

  struct Row {
    const Perturb& map;
    int stored;
    unsigned y;
    /// The sum of the row's indices along y and z.
    unsigned lines;
    int length;

    STENCILSIM_INLINE void operator()(int x) const {
      const std::int64_t i = IsSparse ? map.layout.in_blocks(x, stored) : map.layout.in_rows(x, stored);
      if (IsSparse && !map.layout.stores(i)) return;
      double direction = 0;
      if constexpr (AtFirst) {
        unsigned hash = (x + (y + map.salt * 0x51ED27U) * 0x9E3779B9U) * 0x85EBCA6BU;
        hash = (hash ^ hash >> 15) * 0xC2B2AE35U;
        direction = (1 - static_cast<int>(hash >> 1) * 0x1p-32) * (1 - 2 * static_cast<int>((x + lines) % 2));
      } else {
        const double change = double{map.perturbed_rate[i]} - map.rate[i];
        direction = either(std::abs(change) < HUGE_VAL, change, 0.0);
      }
      map.out[i] = static_cast<Real>(map.state[i] + map.factor * direction);
    }
  };

  [[nodiscard]] STENCILSIM_INLINE Row row(int stored) const {
    const auto y = static_cast<unsigned>(wrapped(first_row + stored, extent.height));
    return {*this, stored, y, y / plane + y % plane, extent.width};
  }
};

}  // namespace stencilsim::rules
