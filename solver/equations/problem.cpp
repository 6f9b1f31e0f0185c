#include "solver/equations/problem.hpp"

#include <fmt/format.h>

#include "solver/equations/keys.hpp"
#include "solver/equations/model.hpp"
#include "solver/equations/waves.hpp"
#include "solver/phase_field/monitors/monitors.hpp"
#include "solver/phase_field/system/wording.hpp"

namespace stencilsim::equations {
namespace {

MonitorPlan<PhaseField> read_free_energy(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  return sampled<PhaseField>({"time", "free_energy"},
                             read_timetable(monitor, setup.spec.timeline, diagnostics),
                             std::mem_fn(&PhaseField::add_energy))
      .shown_as({Chart::Kind::history, {{"time"}}, {{{"free_energy"}}}});
}

std::vector<FieldMonitorKind> typed_monitor_kinds() {
  constexpr FieldChoice any = FieldChoice::any_field;
  return {{schema::variant("energy", schedule_keys(), "Records the free energy F."), read_free_energy},
          values_kind(),
          probe_kind(any),
          profile_kind(schema::text()),
          structure_factor_kind(any),
          coarsening_kind(any),
          droplets_kind(any)};
}

Stepping read_method(const Value& root, Diagnostics& diagnostics) {
  Stepping stepping = read_stepping(root["time"]);
  const bool is_noisy = root["thermal_noise"].number() > 0;
  check_stepping(stepping, is_noisy, diagnostics);
  for (const Value& field : root["fields"].items()) {
    if (field["scale"] && has_fixed_step(stepping, is_noisy))
      field["scale"].warn(diagnostics, "has no effect, since the step is fixed");
  }
  if (stepping.method == "auto") stepping.method = is_noisy ? "euler" : "rkc";
  return stepping;
}

/// Blames the energy or a term, if that alone reaches too far.
void check_reach(const TypedSystem& typed, DiscreteSystem& discrete, const Value& root, int field) {
  const auto check = [&](const Value& key, const std::function<Expr()>& value) {
    if (const int reach = within_limits(key, [&] { return reach_of(discrete, value()); });
        reach > generated::widest_reach) {
      key.fail(
          fmt::format("makes the rate of {} reach {} cells far; the most is {}. Each derivative adds a cell",
                      typed.system.fields[field].name, reach, generated::widest_reach));
    }
  };
  const FieldLaw& law = typed.system.fields[field];
  const Value& keys = typed.fields[field].keys;
  if (law.relaxes || !law.conserved.empty()) check(root["energy"], [&] { return discrete.potential(field); });
  if (law.rate) check(keys["rate"], [&] { return discrete.discrete(*law.rate); });
  check(keys, [&] { return discrete.rate(field); });
}

/// Warns of keys that the equations leave without effect.
void advise(const TypedSystem& typed, DiscreteSystem& discrete, const Value& root, Diagnostics& diagnostics) {
  bool has_noisy_term = false;
  for (int field = 0; const FieldLaw& law : typed.system.fields) {
    const Value& keys = typed.fields[field].keys;
    const bool is_driven_by_itself =
        law.relaxes || (law.conserved.size() == 1 && law.conserved[0].field == field);
    has_noisy_term |= is_driven_by_itself;
    if (is_driven_by_itself && discrete.potential(field).is_constant(0))
      keys[law.relaxes ? "relaxes" : "conserved"].warn(
          diagnostics, fmt::format("moves nothing, since the energy does not depend on {}", law.name));
    ++field;
  }
  if (typed.system.thermal_noise > 0 && !has_noisy_term)
    root["thermal_noise"].fail("acts only through the terms conserved and relaxes, and no field has one");
}

/// No step of Euler's is right for a wave of all lengths, so the program chooses none.
void object_to_euler_on_waves(const Stepping& stepping, const Value& root, Diagnostics& diagnostics) {
  const Value& cause = root["thermal_noise"].number() > 0 ? root["thermal_noise"] : stepping.keys["method"];
  const std::string harm =
      "means steps by euler, but the fields form a wave that no diffusion damps. Euler amplifies "
      "a wave of angular frequency w by exp(w^2 * step * t / 2)";
  if (!stepping.step) cause.fail(harm + ". Add diffusion, or give a time.step that keeps this small");
  cause.warn(diagnostics, harm);
}

class TypedProblem final : public Problem {
 public:
  TypedProblem(Value& root, const Mesh& mesh, TypedSystem& typed, const Stepping& stepping,
               Diagnostics& diagnostics)
      : setup_{mesh, Domain(root, mesh, typed.edge(), diagnostics), read_precision(root), stepping,
               static_cast<std::uint64_t>(root["seed"].integer())},
        spec_{.mesh = mesh,
              .timeline = {{stepping.end, stepping.end}},
              .precision = setup_.precision,
              .offset = 0.5,
              .setup = {"domain", "1"}} {
    DiscreteSystem discrete(typed.system, mesh, setup_.domain);
    const std::vector<TypedSystem::Let> lets = list_quantities(typed);
    make_step_rules(typed, discrete, root);
    advise(typed, discrete, root, diagnostics);
    if (setup_.has_waves && stepping.method == "euler") object_to_euler_on_waves(stepping, root, diagnostics);
    MonitorSetup monitors{spec_, typed.formulas, discrete, setup_.needs};
    monitors_ = read_monitors(root["monitors"], typed_monitor_kinds(), monitors, spec_, diagnostics);
    for (const Value& monitor : root["monitors"].items())
      diagnostics.attempt([&] { ask_for_energy(monitor, discrete, root); });
    if (Value& snapshots = root["snapshots"]; !snapshots.is("none")) {
      for (const int quantity : read_fields(snapshots, spec_)) setup_.needs.quantities.insert(quantity);
    }
    for (const int quantity : setup_.needs.quantities) {
      if (quantity < spec_.usual_fields) continue;
      const TypedSystem::Let& let = lets[quantity - spec_.usual_fields];
      setup_.lets.emplace(quantity, within_limits(let.keys, [&] {
                            return observer_rule(discrete, {discrete.discrete(let.value)}, setup_.precision);
                          }));
    }
    describe(typed, root);
  }

  [[nodiscard]] const OutputSpec& output_spec() const override { return spec_; }
  [[nodiscard]] Simulation set_up(Device& device) const override {
    return with_monitors(make_model(setup_, device), monitors_, spec_);
  }
  [[nodiscard]] std::function<float(int, int)> setup_values(int threads) const override {
    return setup_.domain.indicator(threads);
  }

  [[nodiscard]] Estimate estimate(const Window& window, const Device& device) const override {
    Estimate estimate = estimate_model(setup_, window, device);
    for (const std::string& line : equations_)
      estimate.facts.emplace_back(estimate.facts.empty() ? "equations" : "", line);
    return estimate;
  }

 private:
  /// The fields, and then each let that has one value in each cell. Returns those lets.
  std::vector<TypedSystem::Let> list_quantities(TypedSystem& typed) {
    for (const FieldLaw& law : typed.system.fields)
      spec_.fields.push_back({setup_.names.emplace_back(law.name), "1"});
    spec_.usual_fields = static_cast<int>(spec_.fields.size());
    for (const FormulaReader::Family& family : typed.families) {
      for (int i = 0; i < family.count; ++i) spec_.families[family.name].push_back(family.first_field + i);
    }
    std::vector<TypedSystem::Let> lets;
    for (const TypedSystem::Let& let : typed.lets) {
      if (!typed.formulas.objection(let.value, FormulaReader::Place::rate))
        spec_.fields.push_back({lets.emplace_back(let).keys.key(), "1"});
    }
    return lets;
  }

  void make_step_rules(TypedSystem& typed, DiscreteSystem& discrete, const Value& root) {
    setup_.fields = typed.fields;
    setup_.is_noisy = typed.system.thermal_noise > 0;
    if (const std::vector<Expr> driven = typed.formulas_of_time(); !driven.empty())
      setup_.forcing.emplace(typed.system.symbols, driven, setup_.mesh);
    setup_.has_waves = has_undamped_waves(typed.system);
    std::optional<Expr> fastest;
    for (int field = 0; field < std::ssize(typed.fields); ++field) {
      check_reach(typed, discrete, root, field);
      if (typed.system.fields[field].velocity.empty()) continue;
      fastest = fastest ? apply(expression::Op::max, *fastest, discrete.transit_rate(field))
                        : discrete.transit_rate(field);
    }
    within_limits(root["fields"], [&] {
      setup_.steps.emplace(discrete, RuleStyle{setup_.precision}, setup_.stepping.method == "euler");
      if (fastest) setup_.transit_rate = observer_rule(discrete, {*fastest}, setup_.precision);
      if (setup_.stepping.method != "euler" || setup_.stepping.step) return;
      if (const std::optional<Expr> frequency = frequency_of_reactions(typed.system))
        setup_.frequency = observer_rule(discrete, {discrete.discrete(*frequency)}, setup_.precision);
    });
  }

  void ask_for_energy(const Value& monitor, DiscreteSystem& discrete, const Value& root) {
    if (!monitor["type"].is("energy") || setup_.energy) return;
    if (!root["energy"]) monitor.fail("needs the top-level key 'energy'");
    setup_.energy = within_limits(root["energy"], [&] {
      const Expr total =
          discrete.system().symbols.make(Symbol::Kind::integral, 0, {discrete.energy_density()});
      return std::make_shared<const Measurement>(discrete, std::vector{total}, setup_.precision);
    });
    setup_.needs.measurements.push_back(setup_.energy);
  }

  void describe(TypedSystem& typed, const Value& root) {
    std::vector<std::string> params;
    for (const Value& param : root["params"].items()) params.push_back(param.key());
    std::vector<std::pair<std::string, Expr>> named;
    for (const TypedSystem::Let& let : typed.lets) named.emplace_back(let.keys.key(), let.value);
    equations_ =
        within_limits(root["fields"], [&] { return describe_equations(typed.system, params, named); });
  }

  Setup setup_;
  OutputSpec spec_;
  std::vector<MonitorPlan<PhaseField>> monitors_;
  std::vector<std::string> equations_;
};

std::unique_ptr<Problem> read_problem(Value& root, const DeviceSource& /*device*/, Diagnostics& diagnostics) {
  const std::optional<Stepping> stepping =
      diagnostics.try_reading([&] { return read_method(root, diagnostics); });
  const Mesh mesh = read_grid(root, diagnostics);
  diagnostics.attempt([&] { fit_to_axes(root["wall_energy"], mesh.dimensions()); });
  for (Value& field : root["fields"].items())
    diagnostics.attempt([&] { fit_to_axes(field["boundary"], mesh.dimensions()); });
  TypedSystem typed(root, mesh, diagnostics);
  if (!stepping) throw AlreadyReported();
  return std::make_unique<TypedProblem>(root, mesh, typed, *stepping, diagnostics);
}

}  // namespace

ModelKind model_kind() {
  using namespace schema;
  const Keys run{monitors_key(variants_of(typed_monitor_kinds())),
                 snapshots_key(field_names(), "all fields, and no let"),
                 time_key({"auto", "rkc", "euler"}, "each field's scale"), precision_key("float64")};
  return {variant("equations", system_keys() + run,
                  "Any system of phase fields, with its equations typed into the case."),
          read_problem};
}

}  // namespace stencilsim::equations
