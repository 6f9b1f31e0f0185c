// Integrators whose steps lie on a lattice. An output time between two steps is reached with an extra,
// shorter step on a copy, so that asking for output changes no result.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/cahn_hilliard/integrators/integrator.hpp"
#include "solver/cahn_hilliard/integrators/scheme.hpp"

namespace stencilsim::cahn_hilliard {

template <class Real>
class FixedStep : public Integrator<Real> {
 public:
  bool advance_toward(double stop, int effort) final {
    const double exact = stop / step_;
    const bool on_lattice = std::abs(exact - std::round(exact)) <= same_instant * exact;
    const auto last = static_cast<std::int64_t>(on_lattice ? std::round(exact) : std::floor(exact));
    shown_ = &c_;
    for (const std::int64_t until = evaluations() + effort; steps_ < last;) {
      if (evaluations() >= until) return false;
      const int taken = advance(
          c_, step_, static_cast<int>(std::min<std::int64_t>(last - steps_, Fault::last_step)), effort);
      const Range range = space_.range_of(c_);
      const std::optional<Fault> fault = space_.admits(range) ? std::nullopt : equation_.take_fault();
      steps_ += fault ? std::min(fault->step, taken) : taken;
      time_ = static_cast<double>(steps_) * step_;
      if (!space_.admits(range)) blow_up(fault);
      range_ = range;
    }
    time_ = stop;
    if (!on_lattice) {
      shown_ = &step_aside(c_, step_, exact - static_cast<double>(steps_));
      if (!space_.admits(space_.range_of(*shown_))) blow_up(equation_.take_fault());
    }
    return true;
  }

  [[nodiscard]] Counters counters() const final {
    return {time_, steps_ + (shown_ == &c_ ? 0 : 1), earlier_evaluations_ + evaluations()};
  }
  [[nodiscard]] const Field<Real>& concentration() const final { return *shown_; }

  void serialize(const Archive& archive) final {
    serialize_field(archive, "c", space_.grid(), c_);
    // A step that was chosen to fit the end stays when the run is extended.
    archive.serialize("step", step_);
    archive.serialize("time", time_);
    archive.serialize("steps", steps_);
    serialize_method(archive);
    serialize_evaluations(archive, evaluations(), earlier_evaluations_);
    if (archive.is_loading()) range_ = space_.range_of(c_);
  }

 protected:
  FixedStep(const Workspace<Real>& space, RightHandSide<Real>& equation, Field<Real> c, double step)
      : space_(space), equation_(equation), c_(std::move(c)), range_(space.range_of(c_)), step_(step) {}

  [[nodiscard]] RightHandSide<Real>& equation() const { return equation_; }
  [[nodiscard]] const Field<Real>& state() const { return c_; }
  [[nodiscard]] std::int64_t whole_steps() const { return steps_; }
  [[nodiscard]] Range values_ahead() const { return space_.scales().ahead_of(range_); }

 private:
  /// Takes from one to `most` steps, and returns how many.
  virtual int advance(Field<Real>& c, double step, int most, int effort) = 0;
  virtual const Field<Real>& step_aside(const Field<Real>& c, double step, double part) = 0;
  [[nodiscard]] virtual std::int64_t evaluations() const = 0;
  virtual void serialize_method(const Archive& /*archive*/) {}

  [[noreturn]] void blow_up(const std::optional<Fault>& fault) const {
    const Range allowed = space_.physics().energy.range;
    const std::string what =
        std::isfinite(allowed.width())
            ? fmt::format("c left the range from {:.6g} to {:.6g}. ", allowed.low, allowed.high)
            : "";
    throw space_.blow_up(
        time_, fault,
        what + "The likely cause is a fixed step too long for the values that c reached: lower time.step" +
            (space_.physics().thermal_noise > 0 ? " or thermal_noise"
                                                : ", or let 'method: auto' choose its own"));
  }

  const Workspace<Real>& space_;
  RightHandSide<Real>& equation_;
  Field<Real> c_;
  Range range_;
  double step_;
  const Field<Real>* shown_ = &c_;
  std::int64_t steps_ = 0;
  std::int64_t earlier_evaluations_ = 0;
  double time_ = 0;
};

/// Many steps to a launch, with or without noise.
template <class Real>
class Euler final : public FixedStep<Real> {
 public:
  Euler(const Workspace<Real>& space, RightHandSide<Real>& equation, Field<Real> c, double step)
      : FixedStep<Real>(space, equation, std::move(c), step),
        spare_(space.grid()),
        depth_(equation.euler_depth()) {}

 private:
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }

  int advance(Field<Real>& c, double step, int most, int effort) override {
    return run({&c, &c, &spare_}, {this->whole_steps(), std::min(most, round_up(effort, depth_)), step});
  }

  const Field<Real>& step_aside(const Field<Real>& c, double step, double part) override {
    run({&c, &spare_}, {this->whole_steps(), 1, step, part});
    return spare_;
  }

  int run(FieldBinding<Real> c, const EulerSteps& steps) {
    this->equation().euler_steps(c, steps);
    evaluations_ += steps.count;
    return steps.count;
  }

  Field<Real> spare_;
  int depth_;
  std::int64_t evaluations_ = 0;
};

/// One step at a time, since each needs the extremes of c.
template <class Real>
class FixedScheme final : public FixedStep<Real> {
 public:
  FixedScheme(const Workspace<Real>& space, RightHandSide<Real>& equation,
              std::unique_ptr<Scheme<Real>> scheme, Field<Real> c, double step)
      : FixedStep<Real>(space, equation, std::move(c), step), scheme_(std::move(scheme)) {
    scheme_->start_from(this->state());
  }

 private:
  [[nodiscard]] std::int64_t evaluations() const override { return scheme_->evaluations(); }

  int advance(Field<Real>& c, double step, int /*most*/, int /*effort*/) override {
    step_aside(c, step, 1);
    std::swap(c, scheme_->end());
    scheme_->go_on_from(c);
    return 1;
  }

  const Field<Real>& step_aside(const Field<Real>& c, double step, double part) override {
    scheme_->take(c, step * part, this->values_ahead());
    return scheme_->end();
  }

  void serialize_method(const Archive& archive) override {
    scheme_->serialize(archive);
    if (archive.is_loading()) scheme_->start_from(this->state());
  }

  std::unique_ptr<Scheme<Real>> scheme_;
};

}  // namespace stencilsim::cahn_hilliard
