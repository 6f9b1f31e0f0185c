#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/phase_field/stepping/integrator_base.hpp"
#include "solver/phase_field/stepping/step_controller.hpp"

namespace stencilsim::phase_field {
namespace {

/// Fits a scheme's steps to a tolerance.
template <class Real>
class AdaptiveStep final : public IntegratorBase<Real> {
  using Base = IntegratorBase<Real>;
  using Base::control_, Base::ranges_, Base::state_, Base::time_;

 public:
  AdaptiveStep(IntegratorParts<Real> parts, std::unique_ptr<Scheme<Real>> scheme, double tolerance)
      : Base(std::move(parts)),
        scheme_(std::move(scheme)),
        tolerance_(std::max<double>(tolerance, 10 * std::numeric_limits<Real>::epsilon())) {
    scheme_->start_from(state_, time_);
  }

  bool advance_toward(double stop, int effort) override {
    for (const std::int64_t until = evaluations() + effort; stop - time_ > same_instant * stop;) {
      if (evaluations() >= until) return false;
      attempt_step(stop);
    }
    time_ = stop;
    return true;
  }

  [[nodiscard]] Counters counters() const override { return {time_, this->steps_, this->all_evaluations()}; }
  [[nodiscard]] const State<Real>& state() const override { return state_; }

  void serialize(const Archive& archive) override {
    this->serialize_state(archive);
    controller_.serialize(archive);
    scheme_->serialize(archive);
    if (archive.is_loading()) scheme_->start_from(state_, time_);
    this->serialize_evaluations(archive);
  }

 private:
  [[nodiscard]] std::int64_t evaluations() const override { return scheme_->evaluations(); }

  void attempt_step(double stop) {
    double left = stop - time_;
    const double radius =
        scheme_->look_ahead({state_, ranges_, time_, controller_.has_begun() ? controller_.step() : left});
    if (!controller_.has_begun()) controller_.begin_with(radius > 0 ? 1 / radius : left);
    const double planned =
        std::min({controller_.step(), scheme_->longest_step(tolerance_), control_.longest_step(stop)});
    stop = control_.next_turn(time_, std::min(stop, time_ + 2 * planned)).value_or(stop);
    left = stop - time_;
    // Equal steps up to the stop cost fewer stages than full ones and a sliver.
    const double steps_left = std::max(1.0, std::ceil(left / planned));
    const double step = left / steps_left;
    const double end_time = steps_left == 1 ? stop : time_ + step;

    scheme_->take(state_, time_, step);
    const Outcome outcome = scheme_->outcome(state_, end_time, step);
    const std::vector<Range> after = outcome.ranges();
    const Attempt attempt{ranges_, outcome, time_, step, radius, tolerance_};
    const bool failed = !control_.admits(after) || !(end_time > time_);
    const bool is_accepted = controller_.judge(step, failed ? NAN : control_.relative_error(attempt));
    control_.note_step(is_accepted);
    if (!is_accepted) {
      const std::optional<Fault> fault = failed ? this->take_fault() : std::nullopt;
      if (const auto cause = control_.dead_end(attempt)) throw this->space_.blow_up(time_, fault, *cause);
      return;
    }
    std::swap(state_, scheme_->end());
    ranges_ = after;
    time_ = end_time;
    scheme_->go_on_from(state_, time_);
    ++this->steps_;
  }

  std::unique_ptr<Scheme<Real>> scheme_;
  double tolerance_;
  StepController controller_;
};

}  // namespace

template <class Real>
std::unique_ptr<Integrator<Real>> make_adaptive_step(IntegratorParts<Real> parts,
                                                     std::unique_ptr<Scheme<Real>> scheme, double tolerance) {
  return std::make_unique<AdaptiveStep<Real>>(std::move(parts), std::move(scheme), tolerance);
}

template std::unique_ptr<Integrator<float>> make_adaptive_step(IntegratorParts<float>,
                                                               std::unique_ptr<Scheme<float>>, double);
template std::unique_ptr<Integrator<double>> make_adaptive_step(IntegratorParts<double>,
                                                                std::unique_ptr<Scheme<double>>, double);

}  // namespace stencilsim::phase_field
