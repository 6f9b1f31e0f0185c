// The `time` key of FDTD.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "solver/run/timetable.hpp"

namespace stencilsim::fdtd {

struct Clock {
  double step = 0;
  std::int64_t steps = 0;
  double asked_end = 0;
  /// The fraction of the peak energy that may be left at an early end; 0 for none.
  double decay = 0;

  [[nodiscard]] double time_at(std::int64_t n) const { return static_cast<double>(n) * step; }
  [[nodiscard]] std::int64_t nearest_step(double time) const {
    return std::min<std::int64_t>(steps, std::llround(time / step));
  }
  [[nodiscard]] Timeline timeline() const;
};

schema::Key time_key();

struct StepLimits {
  double stable = HUGE_VAL;
  /// The CFL limit of which `time.courant` is a fraction. At metallic outlines it may be below `stable`.
  double accurate = HUGE_VAL;
};

Clock read_clock(const Value& time, StepLimits limits, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
