// The right-hand side by five-point differences, in the tuned engines.
#include <cmath>
#include <limits>

#include "kernels/core/axis_table.hpp"
#include "kernels/rules/cahn_hilliard_noise.hpp"
#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// An engine that is made when it is first needed: a run uses few of the rules.
template <class Rule>
class LazyEngine {
 public:
  LazyEngine(const Grid& grid, const FormulaProgram* formulas, int max_steps = Fault::last_step)
      : grid_(grid), setup_{.max_steps = max_steps, .formulas = formulas} {}

  void make() {
    if (!engine_) engine_ = make_engine<Rule>(grid_, setup_);
  }
  Engine<Rule>* operator->() {
    make();
    return engine_.get();
  }
  std::optional<Fault> take_fault() { return engine_ ? engine_->take_fault() : std::nullopt; }

 private:
  const Grid& grid_;
  EngineSetup setup_;
  std::unique_ptr<Engine<Rule>> engine_;
};

template <class Equation, class Real>
const FormulaProgram& program_of(const Workspace<Real>& space) {
  return Equation::mobility_varies ? space.programs().slope_and_mobilities : space.programs().slope;
}

template <class Equation, class Real>
Equation equation_of(const Workspace<Real>& space) {
  const auto aspect = static_cast<Real>(space.physics().mesh.aspect());
  if constexpr (Equation::is_bare) {
    return {{}, space.double_well(), space.stiffness(), aspect};
  } else {
    const auto formulas = program_of<Equation>(space).template handle<decltype(Equation::formulas)>();
    return {{}, space.wetted_well(), space.stiffness(), aspect, space.damping(), space.mean(), formulas};
  }
}

template <class Equation, class Real = typename Equation::Real>
class FivePoint : public RightHandSide<Real> {
 public:
  explicit FivePoint(const Workspace<Real>& space) : space_(space), equation_(equation_of<Equation>(space)) {}

  void potential(const Field<Real>& c, Field<Real>& out) final {
    FieldBindings<Potential> bindings = bindings_with<Potential>({&c});
    bindings[Equation::potential].to = &out;
    potential_->advance({equation_of<WithoutMobility>(space_)}, bindings, 1);
  }

  void rate(const Field<Real>& c, Field<Real>& out) final {
    FieldBindings<Rate> bindings = bindings_with<Rate>({&c});
    bindings[Rate::result].to = &out;
    rate_->advance({equation_}, bindings, 1);
  }

  void euler_steps(FieldBinding<Real> c, const EulerSteps& steps) override {
    euler_->advance({equation_, space_.scaled(steps.step())}, bindings_with<Euler>(c), steps.count);
  }
  int euler_depth() override { return euler_->depth(); }

  void prepare_rkc() final {
    rate_.make();
    stage_.make();
  }

  void rkc_stages(const RkcFields<Real>& fields, const rules::RkcWeights<Real>* weights, int stages) final {
    FieldBindings<Stage> bindings = bindings_with<Stage>({});
    bindings[Stage::state] = {&fields.start, &fields.end, &fields.spare};
    // The first stage ignores the older change, but that has to be finite.
    bindings[Stage::older_change] = {&fields.start, &fields.older, &fields.older_spare};
    bindings[Stage::start].from = &fields.start;
    bindings[Stage::start_rate].from = &fields.start_rate;
    stage_->advance({equation_, weights, stages}, bindings, stages);
  }

  std::optional<Fault> take_fault() override {
    const std::array faults{euler_.take_fault(), stage_.take_fault()};
    return faults[0] ? faults[0] : faults[1];
  }

 protected:
  template <class Rule>
  [[nodiscard]] FieldBindings<Rule> bindings_with(FieldBinding<Real> c) const {
    FieldBindings<Rule> bindings{};
    bindings[Rule::c] = c;
    bindings[Rule::walls].from = &space_.walls();
    if constexpr (!Equation::is_bare) {
      bindings[Rule::cuts].from = &space_.cuts();
      bindings[Rule::mean_offset].from = &space_.mean_offsets();
    }
    return bindings;
  }

  const Workspace<Real>& space_;
  Equation equation_;

 private:
  using WithoutMobility = rules::CahnHilliard<decltype(Equation::well)>;
  using Potential = rules::PotentialOf<WithoutMobility>;
  using Rate = rules::RateOf<Equation>;
  using Euler = rules::EulerStep<Equation>;
  using Stage = rules::RkcStage<Equation>;

  LazyEngine<Potential> potential_{space_.grid(), &program_of<WithoutMobility>(space_), 1};
  LazyEngine<Rate> rate_{space_.grid(), &program_of<Equation>(space_), 1};
  LazyEngine<Euler> euler_{space_.grid(), &program_of<Equation>(space_)};
  LazyEngine<Stage> stage_{space_.grid(), &program_of<Equation>(space_)};
};

template <class Equation, class Real = typename Equation::Real>
class NoisyFivePoint final : public FivePoint<Equation> {
 public:
  NoisyFivePoint(const Workspace<Real>& space, std::uint64_t seed)
      : FivePoint<Equation>(space),
        seed_(seed),
        columns_(space.device(), space.grid().extent().width, std::identity()),
        rows_(space.device(), space.grid().extent().height, std::identity()),
        engine_(make_engine<Step>(space.grid(), {.formulas = &program_of<Equation>(space)})) {}

  void euler_steps(FieldBinding<Real> c, const EulerSteps& steps) override {
    const Workspace<Real>& space = this->space_;
    const Mesh& mesh = space.physics().mesh;
    const double variance = 2 * space.scales().mobility_unit() * space.physics().thermal_noise *
                            steps.whole_step / mesh.cell_area();
    const auto along = [&](const Axis& axis) {
      return rules::DrawWeights<Real>::of(variance / axis.spacing / axis.spacing, steps.part);
    };
    engine_->advance({this->equation_,
                      space.scaled(steps.step()),
                      {along(mesh.x()), along(mesh.y())},
                      {seed_, static_cast<std::uint64_t>(steps.first), columns_.origin(), rows_.origin()},
                      confinement()},
                     this->template bindings_with<Step>(c), steps.count);
  }
  int euler_depth() override { return engine_->depth(); }
  std::optional<Fault> take_fault() override { return engine_->take_fault(); }

 private:
  using Step = rules::NoisyStep<Equation>;

  [[nodiscard]] rules::Confinement<Real> confinement() const {
    const Physics& physics = this->space_.physics();
    const auto [range, limits] = std::pair(physics.energy.range, physics.energy.limits);
    // Far enough inside that no rounding takes c past the limit.
    const auto bound = [](double end, double limit, double inward) {
      const double margin =
          std::abs(limit - end) + 8 * std::numeric_limits<Real>::epsilon() * std::abs(limit);
      return static_cast<Real>(limit == end ? -inward * HUGE_VAL : limit + inward * margin);
    };
    return {bound(range.low, limits.low, 1), bound(range.high, limits.high, -1),
            static_cast<Real>(physics.confining_share())};
  }

  std::uint64_t seed_;
  AxisTable<std::uint32_t> columns_;
  AxisTable<std::uint32_t> rows_;
  std::unique_ptr<Engine<Step>> engine_;
};

template <class Equation, class Real>
std::unique_ptr<RightHandSide<Real>> with_formulas(const Workspace<Real>& space, std::uint64_t seed) {
  if (space.physics().thermal_noise > 0) return std::make_unique<NoisyFivePoint<Equation>>(space, seed);
  return std::make_unique<FivePoint<Equation>>(space);
}

}  // namespace

template <class Real>
std::unique_ptr<RightHandSide<Real>> make_five_point(const Workspace<Real>& space, std::uint64_t seed) {
  if (space.scales().is_plain()) return std::make_unique<FivePoint<rules::PlainEquation<Real>>>(space);
  if (space.physics().mobility.is_constant()) return with_formulas<rules::UniformEquation<Real>>(space, seed);
  return with_formulas<rules::VaryingEquation<Real>>(space, seed);
}

template std::unique_ptr<RightHandSide<float>> make_five_point(const Workspace<float>&, std::uint64_t);
template std::unique_ptr<RightHandSide<double>> make_five_point(const Workspace<double>&, std::uint64_t);

}  // namespace stencilsim::cahn_hilliard
