// Integrators whose steps lie on a lattice. A stop between two steps is reached by a shorter step to the
// side, so that asking for output changes no result.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/cahn_hilliard/integrator.hpp"
#include "solver/cahn_hilliard/rkc_step.hpp"

namespace stencilsim::cahn_hilliard {

template <class Real>
class FixedStep : public Integrator<Real> {
 public:
  bool advance_toward(double stop, int effort) final {
    const double exact = stop / step_;
    const bool on_lattice = std::abs(exact - std::round(exact)) <= same_instant * exact;
    const auto last = static_cast<std::int64_t>(on_lattice ? std::round(exact) : std::floor(exact));
    shown_ = &c_;
    if (steps_ < last) {
      const auto count = static_cast<int>(std::min<std::int64_t>(last - steps_, steps_for(effort)));
      const std::optional<Fault> fault = advance(c_, step_, count);
      steps_ += fault ? fault->step : count;
      time_ = static_cast<double>(steps_) * step_;
      check(fault);
      if (steps_ < last) return false;
    }
    time_ = stop;
    if (!on_lattice) {
      const auto [result, fault] = step_aside(c_, stop - static_cast<double>(steps_) * step_);
      check(fault);
      shown_ = result;
    }
    return true;
  }

  [[nodiscard]] Counters counters() const final {
    return {time_, steps_ + (shown_ == &c_ ? 0 : 1), evaluations()};
  }
  [[nodiscard]] const Field<Real>& concentration() const final { return *shown_; }

 protected:
  struct Aside {
    const Field<Real>* result;
    std::optional<Fault> fault;
  };

  FixedStep(const Workspace<Real>& space, Field<Real> c, double step)
      : space_(space), c_(std::move(c)), step_(step) {}

  [[nodiscard]] const Workspace<Real>& space() const { return space_; }

 private:
  [[nodiscard]] virtual int steps_for(int effort) const = 0;
  /// A fault counts whole steps.
  virtual std::optional<Fault> advance(Field<Real>& c, double step, int count) = 0;
  virtual Aside step_aside(const Field<Real>& c, double step) = 0;
  [[nodiscard]] virtual std::int64_t evaluations() const = 0;

  void check(const std::optional<Fault>& fault) const {
    if (!fault) return;
    throw BlowUp(
        time_, space_.place_of(*fault),
        "The likely cause is a fixed step too long for the values that c reached: lower time.step, or let "
        "'method: rkc' choose its own");
  }

  const Workspace<Real>& space_;
  Field<Real> c_;
  double step_;
  const Field<Real>* shown_ = &c_;
  std::int64_t steps_ = 0;
  double time_ = 0;
};

template <class Real>
class Euler final : public FixedStep<Real> {
 public:
  static constexpr int fields = 2;

  Euler(const Workspace<Real>& space, Field<Real> c, double step)
      : FixedStep<Real>(space, std::move(c), step),
        engine_(make_engine<rules::EulerStep<Real>>(space.grid())),
        spare_(space.grid()) {}

 private:
  [[nodiscard]] int steps_for(int effort) const override { return round_up(effort, engine_->depth()); }
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }

  std::optional<Fault> advance(Field<Real>& c, double step, int count) override {
    return run({&c, &c, &spare_}, step, count);
  }

  typename FixedStep<Real>::Aside step_aside(const Field<Real>& c, double step) override {
    return {&spare_, run({&c, &spare_}, step, 1)};
  }

  std::optional<Fault> run(Port<Real> c, double step, int count) {
    const Workspace<Real>& work = this->space();
    engine_->advance({work.equation(), static_cast<Real>(step * work.physics().step_scale())},
                     {{c, {}, {&work.walls()}}}, count);
    evaluations_ += count;
    return engine_->take_fault();
  }

  std::unique_ptr<Engine<rules::EulerStep<Real>>> engine_;
  Field<Real> spare_;
  std::int64_t evaluations_ = 0;
};

template <class Real>
class FixedRkc final : public FixedStep<Real> {
 public:
  static constexpr int fields = 1 + RkcStep<Real>::fields;

  FixedRkc(const Workspace<Real>& space, Field<Real> c, double step)
      : FixedStep<Real>(space, std::move(c), step), rkc_(space) {}

 private:
  [[nodiscard]] int steps_for(int effort) const override { return std::max(1, effort / stages_); }
  [[nodiscard]] std::int64_t evaluations() const override { return rkc_.evaluations(); }

  std::optional<Fault> advance(Field<Real>& c, double step, int count) override {
    for (int taken = 1; taken <= count; ++taken) {
      if (const std::optional<Fault> fault = step_aside(c, step).fault)
        return Fault{taken, fault->x, fault->y};
      std::swap(c, rkc_.end());
    }
    return std::nullopt;
  }

  typename FixedStep<Real>::Aside step_aside(const Field<Real>& c, double step) override {
    const Workspace<Real>& work = this->space();
    const double needed = rkc_stages_for(step * work.physics().safe_spectral_radius(work.range_of(c)));
    // A field that needs more than the most is on its way to a fault.
    stages_ = static_cast<int>(std::min<double>(needed, max_rkc_stages));
    rkc_.start_from(c);
    rkc_.take(c, step, stages_);
    return {&rkc_.end(), rkc_.take_fault()};
  }

  RkcStep<Real> rkc_;
  int stages_ = max_rkc_stages;
};

}  // namespace stencilsim::cahn_hilliard
