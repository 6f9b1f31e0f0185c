#include "solver/cahn_hilliard/problem.hpp"

#include "solver/cahn_hilliard/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

std::vector<MixtureMonitorKind> monitor_kinds() {
  using schema::planned;
  return {energy_kind(),
          probe_kind(),
          {planned("structure-factor")},
          {planned("coarsening")},
          {planned("droplets")}};
}

Setup read_setup(const Value& root, Diagnostics& diagnostics) {
  const std::optional<Physics> physics =
      diagnostics.try_reading([&] { return read_physics(root, diagnostics); });
  const Stepping stepping = read_stepping(root["time"], diagnostics);
  if (!physics) throw AlreadyReported();
  return {*physics, Initial(root), stepping};
}

class MixtureProblem final : public Problem {
 public:
  MixtureProblem(Value& root, Diagnostics& diagnostics)
      : setup_(read_setup(root, diagnostics)),
        outline_{.mesh = setup_.physics.mesh,
                 .timeline = setup_.timeline(),
                 .precision = read_precision(root),
                 .fields = {{"c", "1"}, {"mu", "1"}},
                 .offset = 0.5,
                 .setup = {"domain", "1"}},
        monitors_(read_monitors(root["monitors"], monitor_kinds(), setup_, outline_, diagnostics)) {}

  [[nodiscard]] const Outline& outline() const override { return outline_; }

  [[nodiscard]] Simulation set_up(Device& device) const override {
    return with_monitors(make_mixture(setup_, outline_.precision, device), monitors_, outline_);
  }

  /// The domain is the whole grid.
  [[nodiscard]] std::vector<float> setup_values(const Window& window) const override {
    std::vector<float> domain(window.points.cells(), 1);
    return domain;
  }

 private:
  Setup setup_;
  Outline outline_;
  std::vector<MonitorPlan<Mixture>> monitors_;
};

}  // namespace

ModelKind model_kind() {
  using namespace schema;
  const Keys run{monitors_key(variants_of(monitor_kinds())), snapshots_key(field_list({"c", "mu"})),
                 time_key(), precision_key("float64")};
  return {
      variant("cahn-hilliard", physics_keys() + initial_keys() + run, "phase separation"),
      [](Value& root, const DeviceSource& /*device*/, Diagnostics& diagnostics) -> std::unique_ptr<Problem> {
        return std::make_unique<MixtureProblem>(root, diagnostics);
      }};
}

}  // namespace stencilsim::cahn_hilliard
