// Integrators whose steps lie on a lattice. An output time between two steps is reached with an extra,
// shorter step on a copy, so that asking for output changes no result.
#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/phase_field/stepping/integrator_base.hpp"

namespace stencilsim::phase_field {
namespace {

template <class Real>
class FixedStep : public IntegratorBase<Real> {
 protected:
  using Base = IntegratorBase<Real>;
  using Base::control_, Base::ranges_, Base::space_, Base::state_, Base::steps_, Base::time_;

 public:
  bool advance_toward(double stop, int effort) final {
    shown_ = &state_;
    for (const std::int64_t until = this->evaluations() + effort; steps_ < whole_steps_to(stop);) {
      if (this->evaluations() >= until) return false;
      const int taken = advance(
          static_cast<int>(std::min<std::int64_t>(whole_steps_to(stop) - steps_, Fault::last_step)), effort);
      ranges_ = space_.ranges_of(state_);
      const std::optional<Fault> fault = control_.admits(ranges_) ? std::nullopt : this->take_fault();
      steps_ += fault ? std::min(fault->step, taken) : taken;
      time_ = lattice_time();
      if (!control_.admits(ranges_)) throw space_.blow_up(time_, fault, control_.cause_of_blow_up(ranges_));
      go_on();
    }
    check_before_output();
    time_ = stop;
    if (!is_on_lattice(stop)) {
      shown_ = &step_aside(stop / step_ - static_cast<double>(steps_));
      if (const std::vector<Range> ranges = space_.ranges_of(*shown_); !control_.admits(ranges))
        throw space_.blow_up(time_, this->take_fault(), control_.cause_of_blow_up(ranges));
    }
    return true;
  }

  [[nodiscard]] Counters counters() const final {
    return {time_, steps_ - skipped_steps_ + (shown_ == &state_ ? 0 : 1), this->all_evaluations()};
  }
  [[nodiscard]] const State<Real>& state() const final { return *shown_; }

  void serialize(const Archive& archive) final {
    this->serialize_state(archive);
    // A step that was chosen to fit the end stays when the run is extended.
    archive.serialize("step", step_);
    if (control_.watches_stiffness()) archive.serialize("skipped_steps", skipped_steps_);
    serialize_method(archive);
    this->serialize_evaluations(archive);
  }

 protected:
  FixedStep(IntegratorParts<Real> parts, double step) : Base(std::move(parts)), step_(step) {}

  [[nodiscard]] double lattice_time() const { return static_cast<double>(steps_) * step_; }
  [[nodiscard]] Moment<Real> moment() const { return {state_, ranges_, lattice_time(), step_}; }
  /// The steps are counted anew on the finer lattice.
  void halve_step() {
    step_ /= 2;
    skipped_steps_ += std::exchange(steps_, 2 * steps_);
  }

  double step_;

 private:
  /// Takes from one to `most` steps, and returns how many.
  virtual int advance(int most, int effort) = 0;
  /// Called once those steps have been counted and admitted.
  virtual void go_on() = 0;
  virtual void check_before_output() {}
  virtual const State<Real>& step_aside(double part) = 0;
  virtual void serialize_method(const Archive& /*archive*/) {}

  [[nodiscard]] bool is_on_lattice(double time) const {
    return std::abs(time / step_ - std::round(time / step_)) <= same_instant * time / step_;
  }
  [[nodiscard]] std::int64_t whole_steps_to(double time) const {
    return static_cast<std::int64_t>(is_on_lattice(time) ? std::round(time / step_)
                                                         : std::floor(time / step_));
  }

  const State<Real>* shown_ = &state_;
  std::int64_t skipped_steps_ = 0;
};

/// Many steps to a launch, with or without noise.
template <class Real>
class Euler final : public FixedStep<Real> {
  using Base = FixedStep<Real>;
  using Base::control_, Base::state_, Base::step_, Base::steps_;

 public:
  Euler(IntegratorParts<Real> parts, const std::function<double(Moment<Real>)>& choose_step)
      : Base(std::move(parts), 0), depth_(this->dynamics_->euler_depth()) {
    for (int i = 0; i < euler_states(control_.watches_stiffness()); ++i)
      spares_[i] = this->space_.make_state(state_.size());
    step_ = choose_step(with_idle_states());
  }

 private:
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }

  Moment<Real> with_idle_states() {
    Moment<Real> now = this->moment();
    now.idle = {&spares_[0], &spares_[1], &spares_[2]};
    return now;
  }

  int advance(int most, int effort) override {
    if (const int interval = control_.steps_between_reviews(); control_.watches_stiffness())
      most = std::min(most, interval - static_cast<int>(steps_ % interval));
    return run({state_, state_, &spares_[0]}, {steps_, std::min(most, round_up(effort, depth_)), step_});
  }

  void go_on() override {
    if (steps_ % control_.steps_between_reviews() == 0 && control_.must_halve(with_idle_states(), step_))
      this->halve_step();
  }

  void check_before_output() override { control_.check_euler_step(with_idle_states(), step_); }

  const State<Real>& step_aside(double part) override {
    run({state_, spares_[0]}, {steps_, 1, step_, part});
    return spares_[0];
  }

  int run(StateBinding<Real> state, const EulerSteps& steps) {
    this->dynamics_->euler_steps(state, steps);
    evaluations_ += steps.count;
    return steps.count;
  }

  std::array<State<Real>, 3> spares_;
  int depth_;
  std::int64_t evaluations_ = 0;
};

/// One step at a time, since each needs the spectral radius.
template <class Real>
class FixedScheme final : public FixedStep<Real> {
  using Base = FixedStep<Real>;
  using Base::state_;

 public:
  FixedScheme(IntegratorParts<Real> parts, std::unique_ptr<Scheme<Real>> scheme, double step)
      : Base(std::move(parts), step), scheme_(std::move(scheme)) {
    scheme_->start_from(state_, 0);
  }

 private:
  [[nodiscard]] std::int64_t evaluations() const override { return scheme_->evaluations(); }

  int advance(int /*most*/, int /*effort*/) override {
    step_aside(1);
    std::swap(state_, scheme_->end());
    return 1;
  }

  void go_on() override {
    this->control_.note_step(true);
    scheme_->go_on_from(state_, this->lattice_time());
  }

  const State<Real>& step_aside(double part) override {
    scheme_->look_ahead(this->moment());
    scheme_->take(state_, this->lattice_time(), this->step_ * part);
    return scheme_->end();
  }

  void serialize_method(const Archive& archive) override {
    scheme_->serialize(archive);
    if (archive.is_loading()) scheme_->start_from(state_, this->lattice_time());
  }

  std::unique_ptr<Scheme<Real>> scheme_;
};

}  // namespace

template <class Real>
std::unique_ptr<Integrator<Real>> make_euler(IntegratorParts<Real> parts,
                                             const std::function<double(Moment<Real>)>& choose_step) {
  return std::make_unique<Euler<Real>>(std::move(parts), choose_step);
}

template <class Real>
std::unique_ptr<Integrator<Real>> make_fixed_step(IntegratorParts<Real> parts,
                                                  std::unique_ptr<Scheme<Real>> scheme, double step) {
  return std::make_unique<FixedScheme<Real>>(std::move(parts), std::move(scheme), step);
}

template std::unique_ptr<Integrator<float>> make_euler(IntegratorParts<float>,
                                                       const std::function<double(Moment<float>)>&);
template std::unique_ptr<Integrator<double>> make_euler(IntegratorParts<double>,
                                                        const std::function<double(Moment<double>)>&);
template std::unique_ptr<Integrator<float>> make_fixed_step(IntegratorParts<float>,
                                                            std::unique_ptr<Scheme<float>>, double);
template std::unique_ptr<Integrator<double>> make_fixed_step(IntegratorParts<double>,
                                                             std::unique_ptr<Scheme<double>>, double);

}  // namespace stencilsim::phase_field
