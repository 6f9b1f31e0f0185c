#include "solver/cahn_hilliard/mixture.hpp"

#include <fmt/format.h>

#include "kernels/core/operations.hpp"
#include "solver/cahn_hilliard/adaptive_rkc.hpp"
#include "solver/cahn_hilliard/fixed_step.hpp"
#include "solver/case/duration.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// Of the stability limit.
constexpr double usual_euler_step = 0.8;

double euler_step(const Setup& setup, Range initial) {
  const Stepping& stepping = setup.stepping;
  if (!stepping.step) {
    const double longest = usual_euler_step * 2 / setup.physics.safe_spectral_radius(initial);
    // Refuses a run of too many steps.
    const double end = read_end(stepping.keys, longest);
    return end / std::ceil(end / longest);
  }
  if (const double limit = 2 / setup.physics.spectral_radius(initial); *stepping.step > limit) {
    stepping.keys["step"].fail(fmt::format(
        "is unstable: the limit of euler for this case is {:.7g}; rkc takes longer steps", limit));
  }
  return *stepping.step;
}

template <class Real>
std::unique_ptr<Integrator<Real>> make_integrator(const Setup& setup, const Workspace<Real>& space) {
  Field<Real> c(space.grid());
  c.fill(setup.initial.field(setup.physics.mesh, space.grid().device().options().threads));
  const Range initial = space.range_of(c);
  const Stepping& stepping = setup.stepping;
  if (stepping.method == "euler")
    return std::make_unique<Euler<Real>>(space, std::move(c), euler_step(setup, initial));
  if (!stepping.step) return std::make_unique<AdaptiveRkc<Real>>(space, std::move(c), stepping.tolerance);
  if (const double limit = rkc_stiffness_for(max_rkc_stages) / setup.physics.safe_spectral_radius(initial);
      *stepping.step > limit) {
    stepping.keys["step"].fail(fmt::format(
        "needs more than {} stages: the limit of rkc for this case is {:.7g}", max_rkc_stages, limit));
  }
  return std::make_unique<FixedRkc<Real>>(space, std::move(c), *stepping.step);
}

template <class Real>
class MixtureOf final : public Mixture {
 public:
  static std::unique_ptr<Mixture> make(const Setup& setup, Device& device) {
    const int fields =
        (setup.stepping.method == "euler" ? Euler<Real>::fields : AdaptiveRkc<Real>::fields) + 1;
    const Mesh& mesh = setup.physics.mesh;
    device.require_memory(mesh.describe(),
                          static_cast<double>(Grid::field_size(mesh.extent())) * fields * sizeof(Real), 0);
    return std::make_unique<MixtureOf>(setup, device);
  }

  MixtureOf(const Setup& setup, Device& device)
      : setup_(setup),
        space_(setup.physics, device),
        integrator_(make_integrator(setup, space_)),
        potential_engine_(make_engine<rules::PotentialOf<Real>>(space_.grid(), {.max_steps = 1})),
        potential_(space_.grid()),
        sum_energy_(device, space_.grid().extent()) {}

  [[nodiscard]] Counters counters() const override { return integrator_->counters(); }
  [[nodiscard]] std::optional<std::string> method() const override { return setup_.stepping.method; }

  bool advance_toward(double stop, int effort) override {
    potential_is_current_ = false;
    return integrator_->advance_toward(stop, effort);
  }

  void pack(int field, const Window& window, std::byte* out) override {
    for_each(space_.grid().device(), window.points,
             PackWindow<Real>{stored(field).view(), window, scale_of(field), reinterpret_cast<Real*>(out)});
  }

  Totals totals() override {
    const auto [energy, mass, range] =
        sum_energy_({space_.equation(), stored(c).view(), space_.walls().view(), space_.grid().extent()});
    const double area = setup_.physics.mesh.cell_area();
    return {energy * setup_.physics.energy_unit() * area, mass * area, range};
  }

  double value_in_cell(FieldName field, int x, int y) override {
    return scale_of(field) * stored(field).at(x, y);
  }

 private:
  [[nodiscard]] double scale_of(int field) const { return field == c ? 1 : setup_.physics.energy_unit(); }

  const Field<Real>& stored(int field) {
    const Field<Real>& concentration = integrator_->concentration();
    if (field == c) return concentration;
    if (!std::exchange(potential_is_current_, true)) {
      potential_engine_->advance({space_.equation()},
                                 {{{&concentration}, {.to = &potential_}, {&space_.walls()}}}, 1);
    }
    return potential_;
  }

  const Setup& setup_;
  Workspace<Real> space_;
  std::unique_ptr<Integrator<Real>> integrator_;
  std::unique_ptr<Engine<rules::PotentialOf<Real>>> potential_engine_;
  Field<Real> potential_;
  bool potential_is_current_ = false;
  Reduction<rules::FreeEnergy<Real>> sum_energy_;
};

}  // namespace

std::unique_ptr<Mixture> make_mixture(const Setup& setup, Precision precision, Device& device) {
  return precision == Precision::float32 ? MixtureOf<float>::make(setup, device)
                                         : MixtureOf<double>::make(setup, device);
}

}  // namespace stencilsim::cahn_hilliard
