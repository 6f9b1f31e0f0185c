#include "solver/cahn_hilliard/mixture.hpp"

#include <fmt/format.h>

#include "kernels/core/operations.hpp"
#include "solver/cahn_hilliard/adaptive_step.hpp"
#include "solver/cahn_hilliard/advice.hpp"
#include "solver/cahn_hilliard/fixed_step.hpp"
#include "solver/cahn_hilliard/monitors.hpp"
#include "solver/cahn_hilliard/spectrum.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// All that is worked out on the host before a device holds anything.
struct Blueprint {
  Blueprint(const Setup& of, int threads, Diagnostics& diagnostics)
      : setup(of),
        walls(of.physics.mesh, of.physics.domain, threads),
        initial(of.initial, of.physics.mesh, walls, threads),
        regime(of.physics, initial.summary()),
        stepping(settle(of.stepping, regime, diagnostics)),
        curves(plan_curves(regime, diagnostics)),
        features(walls.features()) {
    advise(regime, initial, walls, diagnostics);
    check_probes(setup, walls);
  }
  Blueprint(const Blueprint&) = delete;
  Blueprint& operator=(const Blueprint&) = delete;

  const Setup& setup;
  Walls walls;
  InitialField initial;
  Regime regime;
  Stepping stepping;
  CurvePlans curves;
  FeatureMap features;
};

/// With c and the potential. While the method is open, it is the least.
int count_fields(const Physics& physics, const std::string& method) {
  int of_method = method == "etdrk4" ? etdrk4_fields : rkc_fields;
  if (method == "euler" || physics.thermal_noise > 0) of_method = 1;
  return 2 + of_method + (physics.laplacian == Laplacian::spectral ? spectral_fields : 0);
}

template <class Real>
std::unique_ptr<Integrator<Real>> make_integrator(const Blueprint& plan, const Workspace<Real>& space,
                                                  RightHandSide<Real>& equation) {
  Field<Real> c(space.grid());
  c.fill(plan.initial);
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
  MixtureOf(const Blueprint& plan, Device& device)
      : mesh_(plan.setup.physics.mesh),
        method_(plan.stepping.method),
        space_(device, plan.regime, plan.walls, plan.features, plan.curves),
        equation_(plan.setup.physics.laplacian == Laplacian::spectral
                      ? make_spectral(space_)
                      : make_five_point(space_, plan.setup.initial.seed)),
        integrator_(make_integrator(plan, space_, *equation_)),
        potential_(space_.grid()),
        bulk_energy_(device, plan.curves.energy),
        sum_energy_(device, mesh_.extent()),
        sum_contour_(device, contour().nodes()),
        phase_map_(device, plan.setup.needs_phase_map ? mesh_.extent().cells() : 0) {
    if (plan.setup.needs_spectrum) spectrum_.emplace(device, mesh_);
  }

  [[nodiscard]] Counters counters() const override { return integrator_->counters(); }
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

  void keep(const Archive& archive) override { integrator_->keep(archive); }

  Totals totals() override {
    const Regime& regime = space_.regime();
    const auto [local, gradient, mass, range] =
        sum_energy_({bulk_energy_.get(), regime.wells(), mesh_.aspect(), stored(c).view(),
                     space_.walls().view(), mesh_.extent()});
    const double energy =
        local + regime.stiffness() * equation_->gradient_sum(stored(c)).value_or(gradient) / 2;
    return {energy * regime.energy_unit() * mesh_.cell_area(), mass * mesh_.cell_area(), range};
  }

  [[nodiscard]] bool contains(int x, int y) const override {
    const Buffer<Real> value(space_.device(), 1);
    for_each(space_.device(), {1, 1},
             PackWindow<Real, rules::InDomain<Real>>{
                 in_domain(integrator_->concentration()), {x, y, 1, {1, 1}}, 1, value.data()});
    return !std::isnan(value.to_host().front());
  }
  double value_in_cell(FieldName field, int x, int y) override {
    return scale_of(field) * stored(field).at(x, y);
  }

  std::vector<rules::PowerSums> rings() override {
    return spectrum_->rings_of(in_domain(stored(c)), space_.mean());
  }
  double interface_length() override { return sum_contour_(contour()); }

  std::vector<rules::Phase> phase_map() override {
    for_each(space_.device(), mesh_.extent(),
             rules::MarkPhases<Real>{in_domain(stored(c)), midway(), mesh_.x().cells, phase_map_.data()});
    return phase_map_.to_host();
  }

 private:
  [[nodiscard]] double scale_of(int field) const { return field == c ? 1 : space_.regime().energy_unit(); }
  [[nodiscard]] rules::InDomain<Real> in_domain(const Field<Real>& field) const {
    return {field.view(), space_.walls().view()};
  }

  [[nodiscard]] double midway() const {
    const Regime& regime = space_.regime();
    return regime.phases() ? regime.wells().middle() : regime.mean();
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
  DeviceCurve<double> bulk_energy_;
  Reduction<rules::FreeEnergy<Real>> sum_energy_;
  Reduction<rules::ContourLength<Real>> sum_contour_;
  Buffer<rules::Phase> phase_map_;
  std::optional<Spectrum> spectrum_;
};

double field_values(const Physics& physics) {
  return static_cast<double>(Grid::field_size(physics.mesh.extent()));
}

double device_bytes(const Blueprint& plan, Precision precision) {
  const Physics& physics = plan.setup.physics;
  const auto wall_values =
      static_cast<double>(Grid::field_size(plan.features, rules::CahnHilliardLayout::walled));
  return (field_values(physics) * count_fields(physics, plan.stepping.method) + wall_values) *
         bytes_of(precision);
}

std::string describe_stepping(const Stepping& stepping) {
  if (!stepping.step) return fmt::format("adaptive, by {}, to t = {:.6g}", stepping.method, stepping.end);
  return fmt::format("{:.4g}, by {}; about {:.0f} steps to t = {:.6g}", *stepping.step, stepping.method,
                     stepping.end / *stepping.step, stepping.end);
}

std::string describe_interfaces(const Regime& regime) {
  if (!regime.phases()) return "there is one phase, and so no interface to resolve";
  return fmt::format("an interface is {:.1f} cells wide",
                     regime.phases()->interface_width / widest_spacing(regime.physics().mesh));
}

pictures::Plane initial_plane(const Blueprint& plan, const Window& window) {
  pictures::Plane plane{{"initial c", "1"}, {}};
  for (int j = 0; j < window.points.height; ++j) {
    for (int i = 0; i < window.points.width; ++i) {
      const int x = window.x + i * window.stride;
      const int y = window.y + j * window.stride;
      plane.values.push_back(plan.walls.contains(x, y) ? plan.initial(x, y) : NAN);
    }
  }
  return plane;
}

void require_least_memory(const Setup& setup, Precision precision, const Device& device) {
  const Physics& physics = setup.physics;
  const double cells = field_values(physics);
  const bool has_shapes = !physics.domain.is_whole_grid() || !setup.initial.shapes.is_empty();
  device.require_memory(physics.mesh.describe(),
                        cells * count_fields(physics, setup.stepping.method) * bytes_of(precision),
                        cells * ((has_shapes ? 2 * sizeof(Label) : 0) + (setup.needs_phase_map ? 2 : 0)));
}

}  // namespace

Forecast forecast_mixture(const Setup& setup, Precision precision, const Window& window,
                          const Device& device) {
  require_least_memory(setup, precision, device);
  Diagnostics remarks;
  const Blueprint plan(setup, device.options().threads, remarks);
  return {describe_stepping(plan.stepping),
          describe_interfaces(plan.regime),
          device_bytes(plan, precision),
          field_values(setup.physics) * bytes_of(precision),
          remarks,
          initial_plane(plan, window)};
}

std::unique_ptr<Mixture> make_mixture(const Setup& setup, Precision precision, Device& device,
                                      Diagnostics& diagnostics) {
  require_least_memory(setup, precision, device);
  const Blueprint plan(setup, device.options().threads, diagnostics);
  device.require_memory(setup.physics.mesh.describe(), device_bytes(plan, precision), 0);
  if (precision == Precision::float32) return std::make_unique<MixtureOf<float>>(plan, device);
  return std::make_unique<MixtureOf<double>>(plan, device);
}

}  // namespace stencilsim::cahn_hilliard
