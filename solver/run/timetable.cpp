#include "solver/run/timetable.hpp"

namespace stencilsim {

std::optional<double> Timetable::next() const {
  return index_ < schedule_.size() ? std::optional(land_(schedule_[index_])) : std::nullopt;
}

std::optional<double> Timetable::take_until(double now) {
  const std::optional<double> time = next();
  if (!time || *time > now) return std::nullopt;
  skip_until(*time);
  return time;
}

void Timetable::skip_until(double now) {
  const auto is_passed = [&](std::int64_t i) { return i < schedule_.size() && land_(schedule_[i]) <= now; };
  if (!is_passed(index_)) return;
  // A schedule may be far denser than the steps, so gallop and then bisect.
  std::int64_t stride = 1;
  for (; is_passed(index_ + stride); stride *= 2) index_ += stride;
  while ((stride /= 2) > 0) {
    if (is_passed(index_ + stride)) index_ += stride;
  }
  ++index_;
}

}  // namespace stencilsim
