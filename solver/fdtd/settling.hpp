#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/rules/yee_observers.hpp"
#include "solver/fdtd/setup.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// Follows the field energy at fixed steps: for `time.decay`, and to tell whether a spectrum was cut short.
class Settling {
 public:
  explicit Settling(const Setup& setup)
      : decay_(setup.space.clock.decay),
        last_step_(setup.space.clock.steps),
        quiet_step_(static_cast<std::int64_t>(std::min<double>(
            std::ceil(setup.sources_end() / setup.space.clock.step), static_cast<double>(last_step_ + 1)))),
        is_wanted_((decay_ > 0 || !setup.recording.spectra().empty()) && quiet_step_ <= last_step_) {}

  /// The first step after this one at which it looks.
  [[nodiscard]] std::int64_t next_look(std::int64_t step) const {
    // A look costs as much as a few launches.
    constexpr std::int64_t usual_interval = 240;
    constexpr std::int64_t looks_for_the_peak = 12;
    if (!is_wanted_) return last_step_ + 1;
    if (step >= quiet_step_ && decay_ == 0) return last_step_;
    const std::int64_t interval =
        step < quiet_step_ ? ceil_div(quiet_step_, looks_for_the_peak) : usual_interval;
    return std::min(last_step_, round_up(step + 1, std::max<std::int64_t>(interval, 1)));
  }

  void look(std::int64_t step, rules::Energy energy) {
    peak_ = {std::max(peak_.stored, energy.stored), std::max(peak_.changing, energy.changing)};
    if (step < quiet_step_) return;
    left_ = peak_.stored > 0 ? energy.stored / peak_.stored : 0;
    // Charge that a source has left behind keeps a static field for ever. It hardly changes, for its energy.
    const double changing = peak_.changing > 0 ? energy.changing / peak_.changing : 0;
    if (changing < 1e-3 * left_) left_ = changing;
  }

  void keep(const Archive& archive) {
    archive.rely_on("quiet_step", is_wanted_ ? static_cast<double>(quiet_step_) : -1);
    archive.keep("peak_stored", peak_.stored);
    archive.keep("peak_changing", peak_.changing);
    archive.keep("left", left_);
  }

  /// What still rings, as a fraction of the peak; 1 while a source is on.
  [[nodiscard]] double energy_left() const { return left_; }
  [[nodiscard]] bool has_decayed() const { return decay_ > 0 && left_ < 1 && left_ <= decay_; }

 private:
  double decay_;
  std::int64_t last_step_;
  std::int64_t quiet_step_;
  bool is_wanted_;
  rules::Energy peak_;
  double left_ = 1;
};

}  // namespace stencilsim::fdtd
