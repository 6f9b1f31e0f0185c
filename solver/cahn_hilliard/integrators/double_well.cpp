// The plain double well, in the rules that are compiled ahead.
#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

static_assert(rules::CahnHilliardLayout::walled == generated::at_walls);

/// An engine that is made when it is first needed: a run uses few of the rules.
template <class Rule>
class LazyEngine {
 public:
  explicit LazyEngine(const Grid& grid, int max_steps = Fault::last_step)
      : grid_(grid), max_steps_(max_steps) {}

  void make() {
    if (!engine_) engine_ = make_engine<Rule>(grid_, {.max_steps = max_steps_});
  }
  Engine<Rule>* operator->() {
    make();
    return engine_.get();
  }
  std::optional<Fault> take_fault() { return engine_ ? engine_->take_fault() : std::nullopt; }

 private:
  const Grid& grid_;
  int max_steps_;
  std::unique_ptr<Engine<Rule>> engine_;
};

template <class Real>
class CompiledWell final : public RightHandSide<Real> {
  using Potential = rules::PotentialOf<Real>;
  using Rate = rules::RateOf<Real>;
  using Euler = rules::EulerStep<Real>;
  using Stage = rules::RkcStage<Real>;

 public:
  explicit CompiledWell(const MixtureSpace<Real>& space)
      : RightHandSide<Real>(space),
        space_(space),
        equation_{
            {}, space.double_well(), space.stiffness(), static_cast<Real>(space.physics().mesh.aspect())} {}

  void potential(const Field<Real>& c, Field<Real>& out) override {
    FieldBindings<Potential> bindings = bindings_with<Potential>({&c});
    bindings[Potential::potential].to = &out;
    potential_->advance({equation_}, bindings, 1);
  }

  void rate(const State<Real>& c, double /*time*/, State<Real>& out) override {
    FieldBindings<Rate> bindings = bindings_with<Rate>({c.data()});
    bindings[Rate::result].to = out.data();
    rate_->advance({equation_}, bindings, 1);
  }

  void euler_steps(StateBinding<Real> c, const EulerSteps& steps) override {
    euler_->advance({equation_, space_.scaled(steps.step())}, bindings_with<Euler>(c.of(0)), steps.count);
  }
  int euler_depth() override { return euler_->depth(); }

  void prepare_rkc() override {
    rate_.make();
    stage_.make();
  }

  void rkc_stages(const RkcFields<Real>& fields, RkcStep step) override {
    auto bindings = bindings_with<Stage>({fields.start.data(), fields.end.data(), fields.spare.data()});
    // The first stage ignores the older change, but that has to be finite.
    bindings[Stage::older_change] = {fields.start.data(), fields.older.data(), fields.older_spare.data()};
    bindings[Stage::start].from = fields.start.data();
    bindings[Stage::start_rate].from = fields.start_rate.data();
    stage_->advance({equation_, this->weights_for(step), step.stages}, bindings, step.stages);
  }

  std::optional<Fault> take_fault() override {
    const std::array faults{euler_.take_fault(), stage_.take_fault()};
    return faults[0] ? faults[0] : faults[1];
  }

 private:
  template <class Rule>
  [[nodiscard]] FieldBindings<Rule> bindings_with(FieldBinding<Real> c) const {
    FieldBindings<Rule> bindings{};
    bindings[Rule::c] = c;
    bindings[Rule::walls].from = &space_.shared().wall_flags();
    return bindings;
  }

  const MixtureSpace<Real>& space_;
  rules::CahnHilliard<Real> equation_;
  LazyEngine<Potential> potential_{space_.grid(), 1};
  LazyEngine<Rate> rate_{space_.grid(), 1};
  LazyEngine<Euler> euler_{space_.grid()};
  LazyEngine<Stage> stage_{space_.grid()};
};

}  // namespace

template <class Real>
std::unique_ptr<RightHandSide<Real>> make_double_well(const MixtureSpace<Real>& space) {
  return std::make_unique<CompiledWell<Real>>(space);
}

template std::unique_ptr<RightHandSide<float>> make_double_well(const MixtureSpace<float>&);
template std::unique_ptr<RightHandSide<double>> make_double_well(const MixtureSpace<double>&);

}  // namespace stencilsim::cahn_hilliard
