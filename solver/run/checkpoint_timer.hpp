#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "solver/run/request.hpp"

namespace stencilsim {

/// Says, between advances, when to write a checkpoint and when to stop.
class CheckpointTimer {
 public:
  /// Ordered by urgency, so that ranks can agree on the maximum.
  enum class Due : std::uint8_t { nothing, checkpoint, stop };

  /// `bytes` is about what a stop has to write.
  CheckpointTimer(const RunRequest& request, std::optional<double> minutes, double bytes)
      : request_(request), minutes_(minutes), writing_seconds_(bytes / slow_disk) {}

  /// The deadline waits for some progress, so that calling again and again does finish a run.
  Due due(bool has_progressed) {
    longest_advance_ = std::max(longest_advance_, seconds_since(last_look_));
    last_look_ = WallClock::now();
    if (request_.is_asked_to_stop() || (has_progressed && is_time_short())) return Due::stop;
    const int asked = request_.checkpoints_asked_for();
    const bool is_asked_for = std::exchange(answered_, asked) != asked;
    return is_asked_for || (minutes_ && seconds_since(last_written_) >= 60 * *minutes_) ? Due::checkpoint
                                                                                        : Due::nothing;
  }

  /// Call it once the checkpoint that was due is on the disk.
  void written() {
    writing_seconds_ = 1.5 * seconds_since(last_look_);
    last_look_ = last_written_ = WallClock::now();
  }

 private:
  /// The disk's speed in bytes per second, as assumed until a checkpoint has been timed.
  static constexpr double slow_disk = 100e6;
  static constexpr double seconds_to_exit = 0.3;

  [[nodiscard]] bool is_time_short() const {
    return request_.deadline &&
           -seconds_since(*request_.deadline) < longest_advance_ + writing_seconds_ + seconds_to_exit;
  }

  const RunRequest& request_;
  std::optional<double> minutes_;
  double writing_seconds_;
  double longest_advance_ = 0;
  int answered_ = 0;
  WallClock::time_point last_look_ = WallClock::now();
  WallClock::time_point last_written_ = last_look_;
};

}  // namespace stencilsim
