// An axis: which values it covers, and where its ticks lie.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace stencilsim::pictures {

/// True unless the value is NaN, or so large that a difference would overflow.
inline bool is_plottable(double value) { return std::abs(value) < 1e300; }

/// The range of the plottable values among those included.
struct Spread {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double lowest_positive = HUGE_VAL;

  void include(double value) {
    if (!is_plottable(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
    if (value > 0) lowest_positive = std::min(lowest_positive, value);
  }
  [[nodiscard]] bool is_empty() const { return low > high; }
  /// True if no value is negative, and the positive ones span this ratio.
  [[nodiscard]] bool spans_ratio(double ratio) const { return low >= 0 && high >= ratio * lowest_positive; }
};

struct Tick {
  double value;
  /// Empty for a minor tick.
  std::string label = {};
};

struct Graduation {
  /// The label, with the unit of the ticks' numbers.
  std::string caption;
  std::vector<Tick> ticks;
};

struct Ruler {
  std::string label;
  std::string unit = "1";
  /// The values at the left or bottom end, and at the other end. Either may be the larger.
  double first = 0;
  double last = 1;
  bool logarithmic = false;
  /// Names that label the ticks at 0, 1, 2, ... in place of numbers.
  std::vector<std::string> names = {};

  /// Sets the ends to cover the values, also if they are all equal or there are none. `margin` is added at
  /// either end, as a fraction of the whole.
  void cover(const Spread& values, double margin = 0);

  /// 0 at the first end and 1 at the last. Not finite for what has no place on it.
  [[nodiscard]] double fraction(double value) const {
    return logarithmic ? std::log(value / first) / std::log(last / first) : (value - first) / (last - first);
  }
  [[nodiscard]] double value_at(double fraction) const;

  /// Chooses ticks, with about `most` labels at most.
  [[nodiscard]] Graduation graduate(int most) const;
};

}  // namespace stencilsim::pictures
