#pragma once

#include <fmt/format.h>

#include <limits>

#include "solver/cahn_hilliard/integrators/mixture_space.hpp"
#include "solver/phase_field/stepping/control.hpp"

namespace stencilsim::cahn_hilliard {

/// A mixture knows its phases, so its stiffness and the scale of its errors follow from the range of c.
template <class Real>
class MixtureControl final : public Control<Real> {
 public:
  /// `cell_diffusion` is MixtureRules', if the case has it.
  MixtureControl(const MixtureSpace<Real>& space, const std::optional<RuleProgram>& cell_diffusion,
                 bool adapts)
      : space_(space), adapts_(adapts) {
    if (cell_diffusion) cell_diffusion_.emplace(space.shared(), *cell_diffusion);
  }

  double spectral_radius(const Moment<Real>& moment) override {
    const Range values = scales_.expected(moment.ranges.front(), adapts_);
    if (!scales_.may_have_stiff_cells(values)) return scales_.spectral_radius(values);
    State<Real>& rates = *moment.idle.front();
    cell_diffusion_->run([&](int) -> const Field<Real>& { return moment.state.front(); },
                         std::array{moment.time}, rates);
    return scales_.spectral_radius(
        values, std::max(0.0, space_.shared().range_of(rates.front()).high) * scales_.step_scale());
  }

  /// An end of the range may have been rounded outward.
  [[nodiscard]] bool admits(const std::vector<Range>& ranges) const override {
    const auto unrounded = [](double value, double end) {
      return value == static_cast<Real>(end) ? end : value;
    };
    return energy_.admits(
        {unrounded(ranges[0].low, energy_.range.low), unrounded(ranges[0].high, energy_.range.high)});
  }

  /// A lag is allowed to be larger where the motion is so slow that the whole run so far would hardly show
  /// it.
  [[nodiscard]] double relative_error(const Attempt& attempt) const override {
    const Outcome& outcome = attempt.outcome;
    const double error = std::sqrt(outcome.fields[0].squares / scales_.initial().cells);
    const double allowed = allowed_error(attempt.before[0], outcome.fields[0].values, attempt.tolerance);
    if (outcome.lag == 0) return error / allowed;
    const double travel = outcome.change / attempt.step * (attempt.time + attempt.step);
    const double allowed_lag = std::max(20 * attempt.tolerance, 0.01 * allowed / travel);
    // A lag grows as the square of the step, and the controller expects the cube.
    return std::max(error / allowed, std::pow(outcome.lag / allowed_lag, 1.5));
  }

  std::optional<std::string> dead_end(const Attempt& attempt) override {
    const bool failed = !admits(attempt.outcome.ranges());
    const bool is_too_short = !(attempt.step * attempt.spectral_radius > (failed ? 1e-5 : 1e-12));
    if (!is_too_short && !(failed && touches_an_end(attempt.before[0]))) return std::nullopt;
    if (!std::isfinite(energy_.range.width())) {
      return "No step is short enough. The likely cause is an initial field far outside the wells, or values "
             "too large for this precision";
    }
    return fmt::format(
        "c is leaving the range from {:.6g} to {:.6g}, however short the step. The likely cause is a "
        "free_energy.range too narrow for the phases, or an initial field too sharp or too near an end",
        energy_.range.low, energy_.range.high);
  }

  [[nodiscard]] std::string cause_of_blow_up(const std::vector<Range>& /*ranges*/) const override {
    const Range allowed = energy_.range;
    const std::string what =
        std::isfinite(allowed.width())
            ? fmt::format("c left the range from {:.6g} to {:.6g}. ", allowed.low, allowed.high)
            : "";
    return what + "The likely cause is a fixed step too long for the values that c reached: lower time.step" +
           (space_.physics().thermal_noise > 0 ? " or thermal_noise"
                                               : ", or let 'method: auto' choose its own");
  }

 private:
  static constexpr double rounding = std::numeric_limits<Real>::epsilon();

  /// While a faint pattern grows, an error that is small beside the phases is large beside the pattern, and
  /// would shift the time at which it separates.
  [[nodiscard]] double allowed_error(Range before, Range after, double tolerance) const {
    const double distance = scales_.wells().width();
    const double noise = 100 * rounding * std::max(after.size(), distance);
    const double usual = std::max(tolerance * distance, noise / 20);
    if (!(after.width() > before.width())) return usual;
    return std::min(usual, std::max(4 * tolerance * after.width(), noise));
  }

  /// At an end of its range, a step short enough to be accepted would change nothing.
  [[nodiscard]] bool touches_an_end(Range values) const {
    const auto touches = [](double value, double end) {
      return std::abs(value - end) < 10 * rounding * std::abs(end);
    };
    return touches(values.low, energy_.range.low) || touches(values.high, energy_.range.high);
  }

  const MixtureSpace<Real>& space_;
  const Scales& scales_ = space_.scales();
  const FreeEnergy& energy_ = space_.physics().energy;
  bool adapts_;
  std::optional<Observer<Real>> cell_diffusion_;
};

}  // namespace stencilsim::cahn_hilliard
