#include "solver/cahn_hilliard/problem.hpp"

#include "solver/cahn_hilliard/monitors/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

std::vector<MixtureMonitorKind> monitor_kinds() {
  return {energy_kind(), probe_kind(), structure_factor_kind(), coarsening_kind(), droplets_kind()};
}

Setup read_setup(Value& root, Diagnostics& diagnostics) {
  const std::optional<Stepping> stepping =
      diagnostics.try_reading([&] { return read_stepping(root["time"]); });
  const Physics physics = read_physics(root, diagnostics);
  if (stepping) diagnostics.attempt([&] { check_method(*stepping, physics, diagnostics); });
  const Initial initial(root, physics.mesh, diagnostics);
  if (!stepping) throw AlreadyReported();
  return {physics, initial, *stepping};
}

class MixtureProblem final : public Problem {
 public:
  MixtureProblem(Value& root, Diagnostics& diagnostics)
      : setup_(read_setup(root, diagnostics)),
        spec_{.mesh = setup_.physics.mesh,
              .timeline = setup_.timeline(),
              .precision = read_precision(root),
              .fields = {{"c", "1"}, {"mu", "1"}},
              .offset = 0.5,
              .setup = {"domain", "1"}},
        monitors_(read_monitors(root["monitors"], monitor_kinds(), setup_, spec_, diagnostics)) {}

  [[nodiscard]] const OutputSpec& output_spec() const override { return spec_; }

  [[nodiscard]] Simulation set_up(Device& device) const override {
    Diagnostics remarks;
    Simulation simulation =
        with_monitors(make_mixture(setup_, spec_.precision, device, remarks), monitors_, spec_);
    simulation.remarks = remarks;
    return simulation;
  }

  [[nodiscard]] std::function<float(int, int)> setup_values(int threads) const override {
    return [mask = setup_.physics.domain.paint(threads)](int x, int y) {
      return !mask || (*mask)(x, y) != 0 ? 1.0F : 0.0F;
    };
  }

  [[nodiscard]] std::optional<std::string> corrected_since(std::int64_t format) const override {
    if (format > 1) return std::nullopt;
    const Physics& physics = setup_.physics;
    if (!physics.mobility.is_constant()) return "the mobility between the cells";
    if (physics.domain.cuts_cells() && Walls(physics.mesh, physics.domain, 1).has_cut_cells())
      return "the wetted edge";
    if (setup_.initial.is_resampled(physics.mesh)) return "the initial field";
    return std::nullopt;
  }

  [[nodiscard]] Estimate estimate(const Window& window, const Device& device) const override {
    return estimate_mixture(setup_, spec_.precision, window, device);
  }

 private:
  Setup setup_;
  OutputSpec spec_;
  std::vector<MonitorPlan<Mixture>> monitors_;
};

}  // namespace

ModelKind model_kind() {
  using namespace schema;
  const Keys run{monitors_key(variants_of(monitor_kinds())), snapshots_key(field_list({"c", "mu"})),
                 time_key(), precision_key("float64")};
  return {
      variant("cahn-hilliard", physics_keys() + initial_keys() + run,
              "Phase separation of a binary mixture, by the Cahn-Hilliard equation."),
      [](Value& root, const DeviceSource& /*device*/, Diagnostics& diagnostics) -> std::unique_ptr<Problem> {
        return std::make_unique<MixtureProblem>(root, diagnostics);
      }};
}

}  // namespace stencilsim::cahn_hilliard
