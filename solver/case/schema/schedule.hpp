#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"

namespace stencilsim {

/// Times that agree to this fraction count as equal.
inline constexpr double time_tolerance = 1e-9;

struct RunEnd {
  double asked = 0;
  /// The time at which the run really stops: FDTD runs on to the next whole step.
  double actual = 0;
};

/// Ascending times from 0 to the end of a run. They are computed on demand, since there may be 10⁹.
class Schedule {
 public:
  /// The multiples of `interval` from 0 up to the end.
  static Schedule every(double interval, double end);
  /// Evenly spaced times from 0 to the end. A count of 1 gives only the end.
  static Schedule evenly(std::int64_t count, RunEnd end);
  static Schedule geometric(double from, std::int64_t count, RunEnd end);
  /// Three fifths of the times lie evenly up to `knee`, and the others geometrically from there to the end.
  static Schedule thinning(double knee, std::int64_t count, RunEnd end);
  static Schedule of(std::vector<double> times);

  [[nodiscard]] std::int64_t size() const { return size_; }
  double operator[](std::int64_t index) const { return time_(index); }

 private:
  Schedule(std::int64_t size, std::function<double(std::int64_t)> time)
      : size_(size), time_(std::move(time)) {}

  std::int64_t size_;
  std::function<double(std::int64_t)> time_;
};

schema::Keys schedule_keys();

/// Reads the schedule from a record that has schedule_keys(). Empty if none of those keys is given.
std::optional<Schedule> read_schedule(const Value& record, RunEnd end, Diagnostics& diagnostics);

}  // namespace stencilsim
