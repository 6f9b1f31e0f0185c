#include "solver/phase_field/stepping/generated_dynamics.hpp"

namespace stencilsim::phase_field {
namespace {

template <class Real>
class GeneratedDynamics final : public Dynamics<Real> {
  using Inputs = typename Observer<Real>::Inputs;

 public:
  GeneratedDynamics(const Workspace<Real>& space, const StepRules& rules, Inputs fixed, std::uint64_t seed)
      : rules_(rules),
        fixed_(std::move(fixed)),
        rate_(space, rules.rate),
        step_(space.make_engine(rules.step, Fault::last_step, seed)) {}

  [[nodiscard]] double rate_unit() const override { return rules_.rate_unit; }

  void rate(const State<Real>& state, double time, State<Real>& out) override {
    const auto bindings = bind([&](std::size_t i) { return FieldBinding<Real>{&state[i]}; });
    rate_.run([&](int field) -> const Field<Real>& { return *bindings[field].from; }, std::array{time}, out);
  }

  void euler_steps(StateBinding<Real> state, const EulerSteps& steps) override {
    // With these weights, a part of a step keeps the waves' variances as a whole one does.
    const double half = std::sqrt(steps.whole_step / generated::CellNoise::variance) / 2;
    const auto numbers = [&](int step, std::span<double> wanted) {
      const std::array all{static_cast<double>(steps.first + step) * steps.whole_step, steps.step(),
                           half * steps.part, half * std::sqrt(steps.part * (2 - steps.part))};
      std::copy_n(all.begin(), wanted.size(), wanted.begin());
    };
    step_->advance(bind([&](std::size_t i) { return state.of(i); }), steps.count, numbers, steps.first);
  }
  int euler_depth() override { return step_->depth(); }

  void rkc_stages(const RkcFields<Real>& fields, RkcStep step) override {
    auto bindings = bind(
        [&](std::size_t i) { return StateBinding<Real>{fields.start, fields.end, &fields.spare}.of(i); });
    for (std::size_t i = 0; i < fields.start.size(); ++i) {
      // The first stage ignores the older change, but that has to be finite.
      bindings.push_back({&fields.start[i], &fields.older[i], &fields.older_spare[i]});
      bindings.push_back({&fields.start[i]});
      bindings.push_back({&fields.start_rate[i]});
    }
    const auto weights_for = [&](double length) {
      return step.is_third_order ? third_order_weights(length) : rkc_weights(step.stages, length);
    };
    const std::vector weights = weights_for(step.length * rules_.rate_unit);
    const std::vector shares = stage_times(weights_for(1));
    step_->advance(bindings, step.stages, [&](int stage, std::span<double> wanted) {
      const auto [last, older, rate, start_rate] = weights[stage];
      const std::array all{
          step.time + shares[stage] * step.length, last, older, rate, start_rate, stage > 0 ? 1.0 : 0.0,
          stage + 1 == step.stages ? 1.0 : 0.0};
      std::copy_n(all.begin(), wanted.size(), wanted.begin());
    });
  }

  std::optional<Fault> take_fault() override { return step_->take_fault(); }

 private:
  /// The bindings of the system's fields, with of_state(i) for those that change.
  template <class OfState>
  [[nodiscard]] std::vector<FieldBinding<Real>> bind(const OfState& of_state) const {
    std::vector<FieldBinding<Real>> bindings;
    for (std::size_t i = 0; const bool changes : rules_.changes)
      bindings.push_back(changes ? of_state(i++)
                                 : FieldBinding<Real>{&fixed_(static_cast<int>(bindings.size()))});
    return bindings;
  }

  const StepRules& rules_;
  Inputs fixed_;
  Observer<Real> rate_;
  std::unique_ptr<generated::GeneratedEngine<Real>> step_;
};

}  // namespace

StepRules::StepRules(DiscreteSystem& system, RuleStyle style, bool is_euler)
    : rate_unit(style.rate_unit),
      rate(rate_rule(system, style)),
      step(is_euler ? euler_rule(system, style) : stage_rule(system, style)) {
  for (const FieldLaw& law : system.system().fields) changes.push_back(law.changes());
}

template <class Real>
std::unique_ptr<Dynamics<Real>> make_generated_dynamics(const Workspace<Real>& space, const StepRules& rules,
                                                        typename Observer<Real>::Inputs fixed,
                                                        std::uint64_t seed) {
  return std::make_unique<GeneratedDynamics<Real>>(space, rules, std::move(fixed), seed);
}

template std::unique_ptr<Dynamics<float>> make_generated_dynamics(const Workspace<float>&, const StepRules&,
                                                                  Observer<float>::Inputs, std::uint64_t);
template std::unique_ptr<Dynamics<double>> make_generated_dynamics(const Workspace<double>&, const StepRules&,
                                                                   Observer<double>::Inputs, std::uint64_t);

}  // namespace stencilsim::phase_field
