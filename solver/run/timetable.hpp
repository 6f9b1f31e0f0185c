#pragma once

#include <functional>
#include <optional>

#include "solver/case/schema/schedule.hpp"

namespace stencilsim {

/// When a run ends, and at which times its model can be looked at.
struct Timeline {
  RunEnd end;
  /// Maps a scheduled time to the time at which the model really stops. It must not decrease.
  std::function<double(double)> land = [](double time) { return time; };
};

/// Walks through a schedule. Entries that land on the same time count once.
class Timetable {
 public:
  Timetable(Schedule schedule, const Timeline& timeline)
      : schedule_(std::move(schedule)), land_(timeline.land) {}

  /// An upper bound on the number of times, since several may land together.
  [[nodiscard]] double size() const { return static_cast<double>(schedule_.size()); }
  [[nodiscard]] std::optional<double> next() const;
  /// Passes the next time and returns it, if it is not after `now`.
  std::optional<double> take_until(double now);
  /// Passes all times up to this one.
  void skip_until(double now);

 private:
  Schedule schedule_;
  std::function<double(double)> land_;
  std::int64_t index_ = 0;
};

}  // namespace stencilsim
