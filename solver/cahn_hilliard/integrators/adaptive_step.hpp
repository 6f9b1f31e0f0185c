#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/cahn_hilliard/integrators/integrator.hpp"
#include "solver/cahn_hilliard/integrators/scheme.hpp"
#include "solver/cahn_hilliard/integrators/step_controller.hpp"

namespace stencilsim::cahn_hilliard {

/// Fits a scheme's steps to a tolerance.
template <class Real>
class AdaptiveStep final : public Integrator<Real> {
 public:
  AdaptiveStep(const Workspace<Real>& space, RightHandSide<Real>& equation,
               std::unique_ptr<Scheme<Real>> scheme, Field<Real> c, double tolerance)
      : space_(space),
        equation_(equation),
        scheme_(std::move(scheme)),
        c_(std::move(c)),
        tolerance_(std::max(tolerance, 10 * rounding)),
        range_(space.range_of(c_)),
        controller_(1 / space.scales().spectral_radius(space.scales().near(range_))) {
    scheme_->start_from(c_);
  }

  bool advance_toward(double stop, int effort) override {
    for (const std::int64_t until = scheme_->evaluations() + effort; stop - time_ > same_instant * stop;) {
      if (scheme_->evaluations() >= until) return false;
      attempt_step(stop);
    }
    time_ = stop;
    return true;
  }

  [[nodiscard]] Counters counters() const override {
    return {time_, steps_, earlier_evaluations_ + scheme_->evaluations()};
  }
  [[nodiscard]] const Field<Real>& concentration() const override { return c_; }

  void serialize(const Archive& archive) override {
    serialize_field(archive, "c", space_.grid(), c_);
    archive.serialize("time", time_);
    archive.serialize("steps", steps_);
    archive.serialize("lowest", range_.low);
    archive.serialize("highest", range_.high);
    controller_.serialize(archive);
    scheme_->serialize(archive);
    if (archive.is_loading()) scheme_->start_from(c_);
    serialize_evaluations(archive, scheme_->evaluations(), earlier_evaluations_);
  }

 private:
  using Outcome = typename Scheme<Real>::Outcome;
  static constexpr double rounding = std::numeric_limits<Real>::epsilon();

  void attempt_step(double stop) {
    const Range values = space_.scales().near(range_);
    const double planned = std::min(controller_.step(), scheme_->longest_step(values, tolerance_));
    // Equal steps up to the stop cost fewer stages than full ones and a sliver.
    const double steps_left = std::ceil((stop - time_) / planned);
    const double step = (stop - time_) / steps_left;
    if (!(step > 0)) give_up(std::nullopt);

    scheme_->take(c_, step, values);
    const Outcome outcome = scheme_->outcome(c_, step);
    const bool failed = !std::isfinite(outcome.error) || !space_.admits(outcome.range);
    if (!controller_.judge(step, failed ? NAN : relative_error(outcome, step))) {
      const std::optional<Fault> fault = failed ? equation_.take_fault() : std::nullopt;
      const double stiffness = step * space_.scales().spectral_radius(values);
      if (!(stiffness > (failed ? 1e-5 : 1e-12)) || (failed && touches_an_end())) give_up(fault);
      return;
    }
    std::swap(c_, scheme_->end());
    scheme_->go_on_from(c_);
    range_ = outcome.range;
    time_ = steps_left == 1 ? stop : time_ + step;
    ++steps_;
  }

  /// A lag is allowed to be larger where the motion is so slow that the whole run so far would hardly show
  /// it.
  [[nodiscard]] double relative_error(const Outcome& outcome, double step) const {
    const double allowed = allowed_error(outcome.range);
    if (outcome.lag == 0) return outcome.error / allowed;
    const double travel = outcome.change / step * (time_ + step);
    const double allowed_lag = std::max(20 * tolerance_, 0.01 * allowed / travel);
    // A lag grows as the square of the step, and the controller expects the cube.
    return std::max(outcome.error / allowed, std::pow(outcome.lag / allowed_lag, 1.5));
  }

  /// While a faint pattern grows, an error that is small beside the phases is large beside the pattern, and
  /// would shift the time at which it separates.
  [[nodiscard]] double allowed_error(Range after) const {
    const double distance = space_.scales().wells().width();
    const double noise = 100 * rounding * std::max({-after.low, after.high, distance});
    const double usual = std::max(tolerance_ * distance, noise / 20);
    if (!(after.width() > range_.width())) return usual;
    return std::min(usual, std::max(4 * tolerance_ * after.width(), noise));
  }

  /// At an end of its range, a step short enough to be accepted would change nothing.
  [[nodiscard]] bool touches_an_end() const {
    const auto touches = [](double value, double end) {
      return std::abs(value - end) < 10 * rounding * std::abs(end);
    };
    return touches(range_.low, space_.physics().energy.range.low) ||
           touches(range_.high, space_.physics().energy.range.high);
  }

  [[noreturn]] void give_up(const std::optional<Fault>& fault) const {
    const Range allowed = space_.physics().energy.range;
    throw space_.blow_up(time_, fault,
                         std::isfinite(allowed.width())
                             ? fmt::format("c is leaving the range from {:.6g} to {:.6g}, however short the "
                                           "step. The likely cause is a "
                                           "free_energy.range too narrow for the phases, or an initial field "
                                           "too sharp or too near an end",
                                           allowed.low, allowed.high)
                             : "No step is short enough. The likely cause is an initial field far outside "
                               "the wells, or values too "
                               "large for this precision");
  }

  const Workspace<Real>& space_;
  RightHandSide<Real>& equation_;
  std::unique_ptr<Scheme<Real>> scheme_;
  Field<Real> c_;
  double tolerance_;
  Range range_;
  StepController controller_;
  double time_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t earlier_evaluations_ = 0;
};

}  // namespace stencilsim::cahn_hilliard
