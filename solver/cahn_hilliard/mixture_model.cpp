#include "kernels/core/operations.hpp"
#include "solver/cahn_hilliard/integrators/adaptive_step.hpp"
#include "solver/cahn_hilliard/integrators/fixed_step.hpp"
#include "solver/cahn_hilliard/monitors/mixture.hpp"
#include "solver/cahn_hilliard/monitors/poisson.hpp"
#include "solver/cahn_hilliard/monitors/spectrum.hpp"
#include "solver/cahn_hilliard/run_plan.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

template <class Real>
std::unique_ptr<Integrator<Real>> make_integrator(const RunPlan& plan, const Workspace<Real>& space,
                                                  RightHandSide<Real>& equation) {
  Field<Real> c(space.grid());
  c.fill_rows([&](int y) { return plan.initial.row(y); });
  if (!space.admits(space.range_of(c))) {
    plan.setup.initial.keys.fail(
        "has values that are too large for this precision, or too near an end of their range");
  }
  const Stepping& stepping = plan.stepping;
  if (stepping.method == "euler")
    return std::make_unique<Euler<Real>>(space, equation, std::move(c), *stepping.step);
  auto scheme = stepping.method == "rkc" ? make_rkc(space, equation) : make_etdrk4(space);
  if (stepping.step)
    return std::make_unique<FixedScheme<Real>>(space, equation, std::move(scheme), std::move(c),
                                               *stepping.step);
  return std::make_unique<AdaptiveStep<Real>>(space, equation, std::move(scheme), std::move(c),
                                              stepping.tolerance);
}

template <class Real>
class MixtureOf final : public Mixture {
 public:
  MixtureOf(const RunPlan& plan, Device& device)
      : mesh_(plan.setup.physics.mesh),
        method_(plan.stepping.method),
        space_(device, plan.scales, plan.walls, plan.pieces, plan.initial, plan.features,
               {plan.slab, plan.memory}),
        equation_(plan.setup.physics.laplacian == Laplacian::spectral
                      ? make_spectral(space_)
                      : make_five_point(space_, plan.setup.initial.seed)),
        integrator_(make_integrator(plan, space_, *equation_)),
        potential_(space_.grid()),
        sum_contour_(space_.grid(), contour().nodes()),
        phase_map_(device, plan.setup.needs_phase_map ? own_extent().cells() : 0),
        has_long_range_energy_(plan.setup.needs_long_range_energy) {
    if (plan.setup.needs_spectrum) spectrum_.emplace(space_.grid(), mesh_, physics().laplacian);
    if (has_long_range_energy_ && !physics().domain.is_whole_grid() && space_.grid().team().leads())
      poisson_.emplace(mesh_, plan.walls);
  }

  [[nodiscard]] Counters counters() const override { return integrator_->counters(); }
  [[nodiscard]] Rows own_rows() const override { return space_.grid().slab().own; }
  [[nodiscard]] int slabs() const override { return space_.grid().slabs(); }
  [[nodiscard]] std::optional<std::string> method() const override { return method_; }

  bool advance_toward(double stop, int effort) override {
    potential_is_current_ = false;
    return integrator_->advance_toward(stop, effort);
  }

  void pack(int field, const Window& window, std::byte* out) override {
    for_each(space_.device(), window.points,
             PackWindow<Real, rules::InDomain<Real>>{in_domain(stored(field)), window, scale_of(field),
                                                     reinterpret_cast<Real*>(out)});
  }

  void serialize(const Archive& archive) override { integrator_->serialize(archive); }

  Totals totals() override {
    const Scales& scales = space_.scales();
    const auto [local, gradient, mass, range] =
        scales.is_plain() ? sum_energy(rules::DoubleWellEnergy{space_.template double_well<double>()})
                          : sum_energy(space_.programs().energy.template handle<rules::EnergyFormula>());
    const double energy =
        local + scales.stiffness() * equation_->gradient_sum(stored(c)).value_or(gradient) / 2;
    return {(energy * scales.energy_unit() + long_range_energy()) * mesh_.cell_area(),
            mass * mesh_.cell_area(), range};
  }

  [[nodiscard]] bool contains(int x, int y) const override {
    const Buffer<Real> value(space_.device(), 1);
    const Window own = Window{x, y, 1, {1, 1}}.within(own_rows());
    for_each(space_.device(), own.points,
             PackWindow<Real, rules::InDomain<Real>>{in_domain(integrator_->concentration()), own, 1,
                                                     value.data()});
    return !std::isnan(space_.grid().team().combined(value.to_host().front(), std::plus()));
  }
  double value_in_cell(FieldName field, int x, int y) override {
    return scale_of(field) * stored(field).at(x, y);
  }

  std::vector<rules::PowerSums> rings() override {
    return spectrum_->rings_of(in_domain(stored(c)), space_.mean());
  }
  double interface_length() override { return sum_contour_(contour()); }

  void for_phase_rows(const std::function<void(std::span<const rules::Phase>)>& visit) override {
    const int width = mesh_.x().cells;
    for_each(
        space_.device(), own_extent(),
        rules::MarkPhases<Real>{in_domain(stored(c)), midway(), width, own_rows().first, phase_map_.data()});
    space_.grid().team().template gather<rules::Phase>(phase_map_.to_host(),
                                                       [&](std::span<const rules::Phase> rows) {
                                                         for (; !rows.empty(); rows = rows.subspan(width))
                                                           visit(rows.first(width));
                                                       });
  }

 private:
  [[nodiscard]] const Physics& physics() const { return space_.physics(); }
  [[nodiscard]] Extent own_extent() const { return {mesh_.x().cells, own_rows().count}; }
  [[nodiscard]] double scale_of(int field) const { return field == c ? 1 : space_.scales().energy_unit(); }
  [[nodiscard]] rules::InDomain<Real> in_domain(const Field<Real>& field) const {
    return {field.view(), space_.walls().view()};
  }

  template <class Bulk>
  rules::EnergySums sum_energy(const Bulk& bulk) {
    const Scales& scales = space_.scales();
    return Reduction<rules::FreeEnergy<Real, Bulk>>(space_.grid())(
        {bulk, scales.wells(), bulk({scales.wells().low})[0], scales.tangent_slope(), mesh_.aspect(),
         stored(c).view(), space_.walls().view(), space_.cuts().view(), mesh_.extent()});
  }

  /// σ/(2M) times the sum of (c − mean)·ψ, where −∇²ψ = c − mean. Only the leader gets it.
  double long_range_energy() {
    if (!has_long_range_energy_) return 0;
    const double strength = physics().long_range / (2 * space_.scales().mobility_unit());
    if (physics().domain.is_whole_grid()) {
      rules::PowerSums all;
      for (const rules::PowerSums& ring : rings()) all += ring;
      return strength * all.power_over_k2 / static_cast<double>(mesh_.extent().cells());
    }
    const std::vector<Real> values = space_.grid().team().template joined<Real>(
        FieldRows(space_.grid(), stored(c)).download(0, own_rows()));
    return poisson_ ? strength * poisson_->energy_sum(std::vector<double>(values.begin(), values.end())) : 0;
  }

  [[nodiscard]] double midway() const {
    const Scales& scales = space_.scales();
    return scales.phases() ? scales.wells().middle() : scales.mean();
  }
  [[nodiscard]] rules::ContourLength<Real> contour() const {
    return {in_domain(integrator_->concentration()),
            midway(),
            mesh_.extent(),
            mesh_.x().periodic,
            mesh_.y().periodic,
            mesh_.x().spacing,
            mesh_.y().spacing};
  }

  const Field<Real>& stored(int field) {
    const Field<Real>& concentration = integrator_->concentration();
    if (field == c) return concentration;
    if (!std::exchange(potential_is_current_, true)) equation_->potential(concentration, potential_);
    return potential_;
  }

  Mesh mesh_;
  std::string method_;
  Workspace<Real> space_;
  std::unique_ptr<RightHandSide<Real>> equation_;
  std::unique_ptr<Integrator<Real>> integrator_;
  Field<Real> potential_;
  bool potential_is_current_ = false;
  Reduction<rules::ContourLength<Real>> sum_contour_;
  Buffer<rules::Phase> phase_map_;
  bool has_long_range_energy_;
  std::optional<Spectrum> spectrum_;
  std::optional<Poisson> poisson_;
};

}  // namespace

std::unique_ptr<Mixture> make_mixture(const Setup& setup, Precision precision, Device& device,
                                      Diagnostics& diagnostics) {
  const RunPlan plan(setup, precision, device, diagnostics);
  if (precision == Precision::float32) return std::make_unique<MixtureOf<float>>(plan, device);
  return std::make_unique<MixtureOf<double>>(plan, device);
}

}  // namespace stencilsim::cahn_hilliard
