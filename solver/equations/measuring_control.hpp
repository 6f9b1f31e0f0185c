#pragma once

#include "solver/equations/error_scales.hpp"
#include "solver/equations/fastest_rate.hpp"
#include "solver/equations/forcing.hpp"
#include "solver/phase_field/stepping/stepping.hpp"

namespace stencilsim::equations {

/// The control of typed equations, which finds their stiffness and their scales as the run goes.
template <class Real>
class MeasuringControl final : public Control<Real> {
 public:
  /// Measures a state, and may overwrite an idle one.
  using Gauge = std::function<double(const Moment<Real>&)>;

  struct Setup {
    Stepping stepping;
    /// For each field of the state.
    std::vector<std::string> names;
    std::vector<std::optional<double>> scales;
    std::optional<Forcing> forcing;
    bool is_noisy;
    bool has_waves;
    /// If any field has a velocity: the most cells that one crosses per time.
    Gauge transit_rate;
    /// If Euler chooses its step, and reactions may oscillate: their highest angular frequency.
    Gauge frequency;
  };

  MeasuringControl(const Workspace<Real>& space, Dynamics<Real>& dynamics, Setup setup);

  /// Throws InputError if the case gives one that is unstable.
  double first_euler_step(Moment<Real> moment);

  double spectral_radius(const Moment<Real>& moment) override;
  [[nodiscard]] double longest_step(double stop) const override;
  [[nodiscard]] std::optional<double> next_turn(double from, double to) const override {
    return setup_.forcing ? setup_.forcing->next_turn(from, to) : std::nullopt;
  }
  [[nodiscard]] bool wants_third_order(double stiffness) const override;
  [[nodiscard]] bool admits(const std::vector<Range>& ranges) const override;
  [[nodiscard]] double relative_error(const Attempt& attempt) const override;
  void note_step(bool is_accepted) override;
  std::optional<std::string> dead_end(const Attempt& attempt) override;
  [[nodiscard]] std::string cause_of_blow_up(const std::vector<Range>& ranges) const override;
  [[nodiscard]] bool watches_stiffness() const override { return setup_.stepping.method == "euler"; }
  /// A step that the case gives is only checked, so that can be rare.
  [[nodiscard]] int steps_between_reviews() const override { return setup_.stepping.step ? 1024 : 64; }
  bool must_halve(const Moment<Real>& moment, double step) override;
  void check_euler_step(const Moment<Real>& moment, double step) override;
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }
  void serialize(const Archive& archive) override;

 private:
  FastestRate measure(const Moment<Real>& moment);
  void require_stable(double time, double step, const FastestRate& fastest) const;
  void require_progress(const Moment<Real>& moment);
  [[nodiscard]] bool has_moved_on(const Moment<Real>& moment) const;
  [[nodiscard]] double longest_advective_step() const;
  [[nodiscard]] double longest_oscillating_step(const Moment<Real>& moment) const;
  [[nodiscard]] double error_in(const Attempt& attempt, std::size_t field) const;
  [[nodiscard]] std::string names_not_finite(const std::vector<Range>& ranges) const;

  const Workspace<Real>& space_;
  Dynamics<Real>& dynamics_;
  Setup setup_;
  ErrorScales scales_;
  /// The last measurement, and the ranges and the time then.
  double radius_ = 0;
  double transit_rate_ = 0;
  std::vector<Range> measured_at_;
  double measured_time_ = 0;
  /// The steps from one measurement to the next, and those since the last. At first one is due.
  std::int64_t interval_ = 0;
  std::int64_t age_ = 0;
  /// The shorter of the first stop and the fastest decay at the start.
  double first_time_scale_ = 0;
  /// The steps that have failed while the run has hardly got beyond this time.
  int failures_ = 0;
  double failing_since_ = 0;
  /// The steps in a row that were next to nothing beside the time so far.
  int instants_ = 0;
  std::int64_t evaluations_ = 0;
};

}  // namespace stencilsim::equations
