#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/cahn_hilliard/integrator.hpp"
#include "solver/cahn_hilliard/rkc_step.hpp"
#include "solver/cahn_hilliard/step_controller.hpp"

namespace stencilsim::cahn_hilliard {

template <class Real>
class AdaptiveRkc final : public Integrator<Real> {
 public:
  static constexpr int fields = 1 + RkcStep<Real>::fields;

  AdaptiveRkc(const Workspace<Real>& space, Field<Real> c, double tolerance)
      : space_(space),
        c_(std::move(c)),
        tolerance_(std::max(tolerance, 10 * rounding)),
        stage_limit_(
            static_cast<int>(std::clamp<double>(std::sqrt(tolerance_ / rounding), 10, max_rkc_stages))),
        rkc_(space),
        sum_error_(space.grid().device(), space.grid().extent()),
        range_(space.range_of(c_)),
        controller_(1 / space.physics().safe_spectral_radius(range_)) {
    rkc_.start_from(c_);
  }

  bool advance_toward(double stop, int effort) override {
    for (const std::int64_t until = rkc_.evaluations() + effort; stop - time_ > same_instant * stop;) {
      if (rkc_.evaluations() >= until) return false;
      attempt_step(stop);
    }
    time_ = stop;
    return true;
  }

  [[nodiscard]] Counters counters() const override { return {time_, steps_, rkc_.evaluations()}; }
  [[nodiscard]] const Field<Real>& concentration() const override { return c_; }

 private:
  static constexpr double rounding = std::numeric_limits<Real>::epsilon();
  static constexpr int most_rejections = 40;

  void attempt_step(double stop) {
    const Physics& physics = space_.physics();
    const double radius = physics.safe_spectral_radius(range_);
    const double planned = std::min(controller_.step(), rkc_stiffness_for(stage_limit_) / radius);
    // Equal steps up to the stop cost fewer stages than full ones and a sliver.
    const double steps_left = std::ceil((stop - time_) / planned);
    const double step = (stop - time_) / steps_left;
    if (!(step > 0) || rejections_ > most_rejections) give_up();

    rkc_.take(c_, step, static_cast<int>(rkc_stages_for(step * radius)));
    const auto [squares, range] = sum_error_({c_.view(), rkc_.start_rate().view(), rkc_.end().view(),
                                              rkc_.evaluate_end_rate().view(), step * physics.step_scale()});
    const double error = std::sqrt(squares / static_cast<double>(space_.grid().extent().cells()));
    if (!std::isfinite(error)) last_fault_ = rkc_.take_fault();
    if (!controller_.judge(step, error / allowed_error(range))) {
      ++rejections_;
      return;
    }
    std::swap(c_, rkc_.end());
    rkc_.reuse_end_rate();
    range_ = range;
    time_ = steps_left == 1 ? stop : time_ + step;
    rejections_ = 0;
    ++steps_;
  }

  /// While a faint pattern grows, an error that is small beside the phases is large beside the pattern, and
  /// would shift the time at which it separates.
  [[nodiscard]] double allowed_error(Range after) const {
    const double usual = tolerance_ * space_.physics().phase_distance();
    const double spread = after.high - after.low;
    if (!(spread > range_.high - range_.low)) return usual;
    const double noise =
        100 * rounding * std::max({-after.low, after.high, space_.physics().phase_distance()});
    return std::min(usual, std::max(4 * tolerance_ * spread, noise));
  }

  [[noreturn]] void give_up() const {
    throw BlowUp(
        time_, last_fault_ ? std::optional(space_.place_of(*last_fault_)) : std::nullopt,
        "No step is short enough. The likely cause is an initial field far outside the wells, or values too "
        "large for this precision");
  }

  const Workspace<Real>& space_;
  Field<Real> c_;
  double tolerance_;
  int stage_limit_;
  RkcStep<Real> rkc_;
  Reduction<rules::RkcError<Real>> sum_error_;
  Range range_;
  StepController controller_;
  double time_ = 0;
  std::int64_t steps_ = 0;
  int rejections_ = 0;
  std::optional<Fault> last_fault_;
};

}  // namespace stencilsim::cahn_hilliard
