#include "solver/equations/measuring_control.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "solver/case/schema/duration.hpp"

namespace stencilsim::equations {
namespace {

/// The margin on a measured radius, for its error and for its growth until the next measurement.
constexpr double radius_margin = 1.15;
/// Euler is unstable from 2 on, but the measurement may be a little high.
constexpr double unstable_stiffness = 2.05;
/// A step that the program chose is halved beyond this. It starts at 1.
constexpr double stiffness_for_halving = 1.4;
/// The fewest steps up to an output time if the equations depend on t, which Forcing watches at only one
/// place.
constexpr double steps_in_driven_run = 100;

}  // namespace

template <class Real>
MeasuringControl<Real>::MeasuringControl(const Workspace<Real>& space, Dynamics<Real>& dynamics, Setup setup)
    : space_(space),
      dynamics_(dynamics),
      setup_(std::move(setup)),
      scales_(setup_.scales, std::numeric_limits<Real>::epsilon()),
      measured_at_(setup_.names.size()) {}

/// The interval doubles while the radius stays put. A fixed step is not rejected if it goes wrong, so there
/// the interval stays short.
template <class Real>
FastestRate MeasuringControl<Real>::measure(const Moment<Real>& moment) {
  FastestRate fastest = find_fastest_rate(space_, dynamics_, moment);
  const double radius = fastest.radius;
  const bool has_risen = radius > 1.05 * radius_;
  interval_ = std::clamp<std::int64_t>(has_risen ? age_ / 2 : 2 * age_, 1,
                                       setup_.stepping.step && !watches_stiffness() ? 8 : 32);
  age_ = 0;
  radius_ = radius;
  measured_at_ = moment.ranges;
  measured_time_ = moment.time;
  evaluations_ += fastest.evaluations;
  scales_.set_rate_noise(fastest.noise);
  if (setup_.transit_rate) transit_rate_ = setup_.transit_rate(moment);
  if (first_time_scale_ == 0) first_time_scale_ = std::min(moment.horizon, 1 / radius);
  return fastest;
}

/// Whether the time or a field has gone well beyond its values at the last measurement, or a field has shrunk
/// far below them.
template <class Real>
bool MeasuringControl<Real>::has_moved_on(const Moment<Real>& moment) const {
  if (setup_.forcing && watches_stiffness() && moment.time > 1.06 * measured_time_) return true;
  return !std::ranges::equal(moment.ranges, measured_at_, [](Range now, Range then) {
    return std::max(then.low - now.low, now.high - then.high) <=
               0.2 * std::max(then.width(), then.size() / 2) &&
           16 * now.size() >= then.size();
  });
}

/// A run passes a singular moment in some hundred steps. One that stays there would never end.
template <class Real>
void MeasuringControl<Real>::require_progress(const Moment<Real>& moment) {
  constexpr int most_instants = 10'000;
  const bool is_instant = !setup_.stepping.step && moment.horizon < 10 * ErrorScales::instant * moment.time;
  instants_ = is_instant ? instants_ + 1 : 0;
  if (instants_ < most_instants) return;
  throw space_.blow_up(
      moment.time, std::nullopt,
      "The steps stay too short for the run ever to end. The likely cause is a rate that flips with "
      "its field, as -sign(u) does at 0. Smooth it, or give the field a scale");
}

template <class Real>
double MeasuringControl<Real>::spectral_radius(const Moment<Real>& moment) {
  require_progress(moment);
  scales_.visit(moment.ranges);
  if (age_ >= interval_ || has_moved_on(moment)) measure(moment);
  return radius_margin * radius_;
}

/// Third-order upwind fluxes are stable up to a Courant number of 0.87. Diffusion allows more: 2D/v².
template <class Real>
double MeasuringControl<Real>::longest_advective_step() const {
  return transit_rate_ > 0 ? std::max(0.8, radius_ / transit_rate_ / 4) / transit_rate_ : HUGE_VAL;
}

/// Euler amplifies an oscillation by π·ω·step in each period: at this step, by 1.6 %.
template <class Real>
double MeasuringControl<Real>::longest_oscillating_step(const Moment<Real>& moment) const {
  return setup_.frequency ? 0.005 / setup_.frequency(moment) : HUGE_VAL;
}

template <class Real>
double MeasuringControl<Real>::longest_step(double stop) const {
  return std::min({longest_advective_step(), setup_.forcing ? stop / steps_in_driven_run : HUGE_VAL,
                   setup_.has_waves ? third_order_wave_limit / (radius_margin * radius_) : HUGE_VAL});
}

/// Where accuracy limits the step, errors may add up instead of decaying, as in an oscillator.
template <class Real>
bool MeasuringControl<Real>::wants_third_order(double stiffness) const {
  return (!setup_.stepping.step || setup_.has_waves) && stiffness <= third_order_decay_limit;
}

template <class Real>
double MeasuringControl<Real>::first_euler_step(Moment<Real> moment) {
  const Stepping& stepping = setup_.stepping;
  moment.horizon = stepping.step.value_or(stepping.end / 1000);
  const std::size_t stiffest = measure(moment).field;
  if (!stepping.step) {
    const double between_turns = setup_.forcing ? setup_.forcing->short_interval(stepping.end) : HUGE_VAL;
    const double longest = std::min({moment.horizon, 1 / radius_, between_turns / 50,
                                     longest_advective_step() / 8, longest_oscillating_step(moment)});
    // read_end() refuses a run of too many steps.
    return stepping.end / std::ceil(read_end(stepping.keys, longest) / longest);
  }
  if (*stepping.step * radius_ > unstable_stiffness) {
    stepping.keys["step"].fail(fmt::format("is unstable: the limit of euler for the field {} is about {:.3g}",
                                           setup_.names[stiffest], 2 / radius_));
  }
  return *stepping.step;
}

template <class Real>
void MeasuringControl<Real>::require_stable(double time, double step, const FastestRate& fastest) const {
  constexpr double most_shortening = 1e6;
  const bool is_hopeless = !setup_.stepping.step && fastest.radius * first_time_scale_ > most_shortening;
  if (step * fastest.radius <= unstable_stiffness && !is_hopeless) return;
  throw space_.blow_up(
      time, std::nullopt,
      fmt::format("The field {} has become so stiff that euler needs a step under {:.3g}. It may be "
                  "growing without bound; if not, give a shorter time.step{}",
                  setup_.names[fastest.field], 2 / fastest.radius, setup_.is_noisy ? "" : ", or use rkc"));
}

template <class Real>
bool MeasuringControl<Real>::must_halve(const Moment<Real>& moment, double step) {
  if (++age_ < interval_ && !has_moved_on(moment)) return false;
  require_stable(moment.time, step, measure(moment));
  return !setup_.stepping.step && (step * radius_ > stiffness_for_halving ||
                                   step > stiffness_for_halving * longest_oscillating_step(moment));
}

template <class Real>
void MeasuringControl<Real>::check_euler_step(const Moment<Real>& moment, double step) {
  if (setup_.forcing || has_moved_on(moment))
    require_stable(moment.time, step, find_fastest_rate(space_, dynamics_, moment));
}

template <class Real>
bool MeasuringControl<Real>::admits(const std::vector<Range>& ranges) const {
  return std::ranges::all_of(ranges, [](Range range) { return std::isfinite(range.width()); });
}

template <class Real>
double MeasuringControl<Real>::error_in(const Attempt& attempt, std::size_t field) const {
  Attempt judged = attempt;
  // RKC's estimate reads three times lower on a step of third order. A third of the tolerance keeps such
  // steps as short as RKC's, so that their errors, which nothing may damp, are far smaller.
  if (attempt.outcome.is_third_order) judged.tolerance /= 3;
  return scales_.relative_error(judged, field, std::max(attempt.time, first_time_scale_));
}

template <class Real>
double MeasuringControl<Real>::relative_error(const Attempt& attempt) const {
  double worst = 0;
  for (std::size_t field = 0; field < setup_.names.size(); ++field)
    worst = std::max(worst, error_in(attempt, field));
  return worst;
}

/// A rejected step may have been unstable, unless the radius was measured just before it.
template <class Real>
void MeasuringControl<Real>::note_step(bool is_accepted) {
  if (is_accepted) ++age_;
  if (!is_accepted && age_ > 0) interval_ = 0;
}

template <class Real>
std::string MeasuringControl<Real>::names_not_finite(const std::vector<Range>& ranges) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!std::isfinite(ranges[i].width())) names.push_back(setup_.names[i]);
  }
  return fmt::format(fmt::runtime(names.size() > 1 ? "The fields {} stop" : "The field {} stops"),
                     fmt::join(names, ", "));
}

template <class Real>
std::optional<std::string> MeasuringControl<Real>::dead_end(const Attempt& attempt) {
  constexpr int most_failures = 100;
  const std::vector<Range> after = attempt.outcome.ranges();
  const bool has_failed = !admits(after);
  // At the end of a root's domain, steps too short to change anything would be accepted for ever.
  if (has_failed && attempt.time > failing_since_ * (1 + 1e-4)) {
    failures_ = 0;
    failing_since_ = attempt.time;
  }
  failures_ += has_failed ? 1 : 0;
  if (failures_ < most_failures && attempt.step > 1e-14 * std::max(attempt.time, 1e-6 * first_time_scale_))
    return std::nullopt;
  if (has_failed) {
    return names_not_finite(after) +
           " being finite, however short the step. The likely cause is a root or a "
           "logarithm of a negative number, a division by 0, or growth without bound";
  }
  std::size_t worst = 0;
  for (std::size_t field = 1; field < after.size(); ++field)
    worst = error_in(attempt, field) > error_in(attempt, worst) ? field : worst;
  return fmt::format("No step is short enough for the field {}, which runs from {:.4g} to {:.4g}. The likely "
                     "cause is growth without bound, or a diffusivity that is negative",
                     setup_.names[worst], attempt.before[worst].low, attempt.before[worst].high);
}

template <class Real>
std::string MeasuringControl<Real>::cause_of_blow_up(const std::vector<Range>& ranges) const {
  return names_not_finite(ranges) + " being finite. The likely cause is a fixed step that is too long, a "
                                    "root or a logarithm of a negative number, or growth without bound";
}

template <class Real>
void MeasuringControl<Real>::serialize(const Archive& archive) {
  const Archive own = archive.part("control");
  own.serialize("radius", radius_);
  own.serialize("transit_rate", transit_rate_);
  own.serialize("measured_time", measured_time_);
  own.serialize("interval", interval_);
  own.serialize("age", age_);
  own.serialize("first_time_scale", first_time_scale_);
  serialize_ranges(own, "measured_at", measured_at_);
  scales_.serialize(own);
}

template class MeasuringControl<float>;
template class MeasuringControl<double>;

}  // namespace stencilsim::equations
