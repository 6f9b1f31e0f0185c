#include "kernels/core/field_rows.hpp"
#include "solver/cahn_hilliard/integrators/mixture_control.hpp"
#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"
#include "solver/cahn_hilliard/physics/poisson.hpp"
#include "solver/cahn_hilliard/run_plan.hpp"
#include "solver/phase_field/model_base.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

template <class Real>
class Mixture final : public ModelBase<Real> {
  using Base = ModelBase<Real>;
  using Base::space_;

 public:
  Mixture(const RunPlan& plan, Device& device)
      : Base(device, plan.grid, plan.memory, plan.setup.needs, plan.setup.physics.laplacian,
             plan.stepping.method),
        mixture_(space_, plan.scales),
        rules_(plan.rules),
        control_(mixture_, rules_->cell_diffusion, !plan.stepping.step),
        has_long_range_energy_(plan.setup.needs_long_range_energy) {
    compile_ahead(plan.setup, plan.stepping);
    if (physics().laplacian == Laplacian::spectral) {
      own_dynamics_ = make_spectral(mixture_);
    } else if (plan.scales.is_plain()) {
      own_dynamics_ = make_double_well(mixture_);
    } else if (rules_->steps) {
      generated_dynamics_ = make_generated_dynamics<Real>(space_, *rules_->steps, {}, plan.setup.initial.key);
    }
    if (rules_->energy) energy_.emplace(space_, *rules_->energy);
    if (rules_->potential) potential_.emplace(space_, *rules_->potential);
    this->integrator_ = make_integrator(plan);
    if (has_long_range_energy_ && !physics().domain.is_whole_grid() && space_.grid().team().leads())
      poisson_.emplace(physics().mesh, space_.walls());
  }

  void add_energy(std::vector<double>& row) override {
    const double volume = physics().mesh.cell_volume();
    const rules::Totals totals = space_.totals_of(c());
    row.insert(row.end(), {(scaled_energy() * scales().energy_unit() + long_range_energy()) * volume,
                           totals.sum * volume, totals.range.low, totals.range.high});
  }

  double midway(int /*quantity*/) override {
    return scales().phases() ? scales().wells().middle() : scales().mean();
  }

 private:
  [[nodiscard]] const Scales& scales() const { return mixture_.scales(); }
  [[nodiscard]] const Physics& physics() const { return mixture_.physics(); }
  [[nodiscard]] const Field<Real>& c() const { return this->integrator_->state().front(); }

  void compile_ahead(const Setup& setup, const Stepping& stepping) const {
    std::vector<const RuleProgram*> wanted = setup.needs.rules();
    if (rules_->steps) wanted.push_back(&rules_->steps->step);
    if (rules_->steps && stepping.method == "rkc") wanted.push_back(&rules_->steps->rate);
    if (rules_->energy && setup.needs_energy) wanted.push_back(&*rules_->energy);
    generated::compile_ahead(space_.grid(), wanted);
  }

  std::unique_ptr<Integrator<Real>> make_integrator(const RunPlan& plan) {
    Dynamics<Real>* const dynamics = generated_dynamics_ ? generated_dynamics_.get() : own_dynamics_.get();
    IntegratorParts<Real> parts{space_, dynamics, control_, space_.make_state(1), {"c"}};
    parts.state.front().fill_rows([&](int y) { return plan.initial.row(y); });
    if (!control_.admits(space_.ranges_of(parts.state)))
      plan.setup.initial.keys.fail(
          "has values that are too large for this precision, or too near an end of their range");
    const Stepping& stepping = plan.stepping;
    if (stepping.method == "euler")
      return make_euler<Real>(std::move(parts), [&](const Moment<Real>&) { return *stepping.step; });
    auto scheme = stepping.method == "rkc" ? make_rkc<Real>(space_, *dynamics, control_, 1)
                                           : make_etdrk4(mixture_, !stepping.step);
    if (stepping.step) return make_fixed_step(std::move(parts), std::move(scheme), *stepping.step);
    return make_adaptive_step(std::move(parts), std::move(scheme), stepping.tolerance);
  }

  [[nodiscard]] double unit_of(int quantity) const override {
    return quantity == composition ? 1 : scales().energy_unit();
  }

  const Field<Real>& stored(int quantity) override {
    if (quantity == composition) return c();
    if (std::exchange(this->derived_, quantity) != quantity)
      potential_ ? observe(*potential_) : own_dynamics_->potential(c(), shown_.front());
    return shown_.front();
  }

  void observe(Observer<Real>& observer) {
    observer.run([&](int) -> const Field<Real>& { return c(); }, std::array{0.0}, shown_);
  }

  /// F/U per volume of a cell, without the long-range term.
  double scaled_energy() {
    const std::optional<double> spectral = own_dynamics_ ? own_dynamics_->gradient_sum(c()) : std::nullopt;
    const double of_modes = scales().stiffness() * spectral.value_or(0) / 2;
    if (energy_) {
      this->derived_.reset();
      observe(*energy_);
      return space_.totals_of(shown_.front()).sum + of_modes;
    }
    const Mesh& mesh = physics().mesh;
    return of_modes + Reduction<rules::DoubleWellEnergy<Real>>(space_.grid())(
                          {mixture_.template double_well<double>(), spectral ? 0 : scales().stiffness(),
                           mesh.aspect(), c().view(), space_.wall_flags().view(), mesh.extent()});
  }

  /// σ/(2M) times the sum of (c − mean)·ψ, where −∇²ψ = c − mean. Only the leader gets it.
  double long_range_energy() {
    if (!has_long_range_energy_) return 0;
    const double strength = physics().long_range / (2 * scales().mobility_unit());
    if (physics().domain.is_whole_grid()) {
      rules::PowerSums all;
      for (const rules::PowerSums& ring : this->rings(composition)) all += ring;
      return strength * all.power_over_k2 / static_cast<double>(physics().mesh.extent().cells());
    }
    const std::vector<Real> values = space_.grid().team().template joined<Real>(
        FieldRows(space_.grid(), c(), c().feature()).download(0, this->own_rows()));
    return poisson_ ? strength * poisson_->energy_sum(std::vector<double>(values.begin(), values.end())) : 0;
  }

  MixtureSpace<Real> mixture_;
  std::shared_ptr<const MixtureRules> rules_;
  MixtureControl<Real> control_;
  /// At most one of the two is set: etdrk4 needs neither.
  std::unique_ptr<RightHandSide<Real>> own_dynamics_;
  std::unique_ptr<Dynamics<Real>> generated_dynamics_;
  std::optional<Observer<Real>> energy_;
  std::optional<Observer<Real>> potential_;
  /// The potential, or the energy's density.
  State<Real> shown_ = space_.make_state(1);
  bool has_long_range_energy_;
  std::optional<Poisson> poisson_;
};

}  // namespace

std::unique_ptr<PhaseField> make_mixture(const Setup& setup, Precision precision, Device& device,
                                         Diagnostics& diagnostics) {
  const RunPlan plan(setup, precision, device, diagnostics);
  if (precision == Precision::float32) return std::make_unique<Mixture<float>>(plan, device);
  return std::make_unique<Mixture<double>>(plan, device);
}

}  // namespace stencilsim::cahn_hilliard
