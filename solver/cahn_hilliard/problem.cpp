#include "solver/cahn_hilliard/problem.hpp"

#include <fmt/format.h>

#include "solver/cahn_hilliard/mixture.hpp"
#include "solver/cahn_hilliard/physics/poisson.hpp"
#include "solver/phase_field/monitors/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

MonitorPlan<PhaseField> read_energy(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  return sampled<PhaseField>({"time", "free_energy", "mass", "min", "max"},
                             read_timetable(monitor, setup.spec.timeline, diagnostics),
                             std::mem_fn(&PhaseField::add_energy))
      .shown_as({Chart::Kind::history, {{"time"}}, {{{"free_energy"}}, {{"max", "min"}, "1", false, "c"}}});
}

void ask_for_energy(const Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  const Physics& physics = setup.physics;
  setup.needs_energy = true;
  if (physics.long_range == 0) return;
  const auto leave_out = [&](std::string_view reason) {
    monitor.warn(diagnostics,
                 fmt::format("leaves long_range out of free_energy, which may therefore rise: {}", reason));
  };
  if (!physics.mobility.is_constant())
    return leave_out("with a mobility that depends on c, that term has no energy");
  if (physics.domain.is_whole_grid()) {
    ask_for_spectrum(monitor, physics.mesh, setup.needs);
  } else if (physics.mesh.extent().cells() > Poisson::most_cells(physics.mesh)) {
    return leave_out(fmt::format("with a domain, that term is worked out for {} cells at most",
                                 Poisson::most_cells(physics.mesh)));
  }
  setup.needs_long_range_energy = true;
}

std::vector<FieldMonitorKind> monitor_kinds() {
  constexpr FieldChoice of_c = FieldChoice::main_field;
  return {
      {schema::variant("energy", schedule_keys(), "Records the free energy, the mass and the extremes of c."),
       read_energy},
      probe_kind(of_c),
      structure_factor_kind(of_c),
      coarsening_kind(of_c),
      droplets_kind(of_c),
      values_kind(),
      profile_kind(schema::choice({"c", "mu"}))};
}

/// To the formulas of `values`, c and mu are two plain fields.
std::vector<MonitorPlan<PhaseField>> read_mixture_monitors(Value& root, Setup& setup, OutputSpec& spec,
                                                           Diagnostics& diagnostics) {
  System system;
  system.fields = {{"c"}, {"mu"}};
  FormulaReader formulas(system.symbols, root["params"], setup.physics.mesh.dimensions());
  formulas.define("c", system.field(composition));
  formulas.define("mu", system.symbols.make(Symbol::Kind::number, Measurement::unit_number) *
                            system.field(chemical_potential));
  DiscreteSystem discrete(system, setup.physics.mesh, setup.physics.domain);
  MonitorSetup monitors{spec, formulas, discrete, setup.needs};
  for (const Value& monitor : root["monitors"].items()) {
    diagnostics.attempt([&] {
      if (monitor["type"].is("energy")) ask_for_energy(monitor, setup, diagnostics);
    });
  }
  return read_monitors(root["monitors"], monitor_kinds(), monitors, spec, diagnostics);
}

Setup read_setup(Value& root, Diagnostics& diagnostics) {
  const std::optional<Stepping> stepping =
      diagnostics.try_reading([&] { return read_stepping(root["time"]); });
  const Physics physics = read_physics(root, diagnostics);
  if (stepping) diagnostics.attempt([&] { check_method(*stepping, physics, diagnostics); });
  const Initial initial(root["initial"], root["seed"].integer(), physics.mesh, &Value::formula, diagnostics);
  if (!stepping) throw AlreadyReported();
  return {physics, initial, *stepping};
}

class MixtureProblem final : public Problem {
 public:
  MixtureProblem(Value& root, Diagnostics& diagnostics)
      : setup_(read_setup(root, diagnostics)),
        spec_{.mesh = setup_.physics.mesh,
              .timeline = {{setup_.stepping.end, setup_.stepping.end}},
              .precision = read_precision(root),
              .fields = {{"c", "1"}, {"mu", "1"}},
              .offset = 0.5,
              .setup = {"domain", "1"}},
        monitors_(read_mixture_monitors(root, setup_, spec_, diagnostics)) {}

  [[nodiscard]] const OutputSpec& output_spec() const override { return spec_; }

  [[nodiscard]] Simulation set_up(Device& device) const override {
    Diagnostics remarks;
    Simulation simulation =
        with_monitors(make_mixture(setup_, spec_.precision, device, remarks), monitors_, spec_);
    simulation.remarks = remarks;
    return simulation;
  }

  [[nodiscard]] std::function<float(int, int)> setup_values(int threads) const override {
    return setup_.physics.domain.indicator(threads);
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
  std::vector<MonitorPlan<PhaseField>> monitors_;
};

}  // namespace

ModelKind model_kind() {
  using namespace schema;
  const Keys run{required("initial", initial_type(formula_in_space(), "c"),
                          "The field c at t = 0, such as {value: 0, noise: 0.1}."),
                 seed_key(),
                 monitors_key(variants_of(monitor_kinds())),
                 snapshots_key(field_list({"c", "mu"})),
                 time_key({"auto", "rkc", "etdrk4", "euler"}, "the difference in c between the phases"),
                 precision_key("float64")};
  return {
      variant("cahn-hilliard", physics_keys() + run,
              "Phase separation of a binary mixture, by the Cahn-Hilliard equation."),
      [](Value& root, const DeviceSource& /*device*/, Diagnostics& diagnostics) -> std::unique_ptr<Problem> {
        return std::make_unique<MixtureProblem>(root, diagnostics);
      }};
}

}  // namespace stencilsim::cahn_hilliard
