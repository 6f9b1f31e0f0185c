#include "solver/equations/model.hpp"

#include "solver/equations/measuring_control.hpp"
#include "solver/phase_field/model_base.hpp"
#include "solver/phase_field/monitors/monitors.hpp"

namespace stencilsim::equations {
namespace {

/// All that is worked out on the host before a device holds anything. Throws if the device cannot run the
/// case.
struct SystemPlan {
  SystemPlan(const Setup& setup, const Device& device)
      : changing(static_cast<int>(std::ranges::count(setup.steps->changes, true))),
        fields(static_cast<int>(setup.fields.size()) + (setup.lets.empty() ? 0 : 1) +
               changing * (setup.stepping.method == "euler" ? euler_states(true) : rkc_states)),
        grid(setup.mesh, setup.domain, setup.precision, fields, device),
        rules(setup.needs.rules()) {
    rules.insert(rules.begin(), {&setup.steps->step, &setup.steps->rate});
    if (setup.transit_rate) rules.push_back(&*setup.transit_rate);
    if (setup.frequency) rules.push_back(&*setup.frequency);
    for (const auto& [quantity, rule] : setup.lets) rules.push_back(&rule);
    device_bytes =
        grid.field_bytes * fields + grid.bytes_of_constants(rules) + bytes_for_monitors(setup.needs, grid);
    memory = device.place_fields(setup.mesh.describe(), device_bytes);
    check_probes(setup.needs, setup.mesh, *grid.walls);
  }

  int changing;
  int fields;
  GridPlan grid;
  std::vector<const RuleProgram*> rules;
  double device_bytes = 0;
  Memory memory = Memory::device;
};

template <class Real>
class TypedModel final : public ModelBase<Real> {
  using Base = ModelBase<Real>;
  using Base::space_;

 public:
  TypedModel(const Setup& setup, const SystemPlan& plan, Device& device)
      : Base(device, plan.grid, plan.memory, setup.needs, Laplacian::five_point, setup.stepping.method),
        setup_(setup),
        shown_(space_.make_state(setup.lets.empty() ? 0 : 1)) {
    State<Real> state;
    typename MeasuringControl<Real>::Setup control{setup.stepping,  {}, {}, setup.forcing, setup.is_noisy,
                                                   setup.has_waves, {}, {}};
    std::vector<std::string> keys;
    for (std::size_t field = 0; field < setup.fields.size(); ++field) {
      State<Real>& list = setup.steps->changes[field] ? state : unchanging_;
      slots_.push_back(list.size());
      list.push_back(first_values(field));
      if (!setup.steps->changes[field]) continue;
      const Value& scale = setup.fields[field].keys["scale"];
      control.scales.push_back(scale ? std::optional(scale.number()) : std::nullopt);
      keys.push_back("field " + control.names.emplace_back(setup.names[field]));
    }
    generated::compile_ahead(space_.grid(), plan.rules);
    for (const auto& [quantity, rule] : setup.lets) lets_.try_emplace(quantity, space_, rule);
    if (setup.transit_rate) control.transit_rate = highest_of(*setup.transit_rate);
    if (setup.frequency) control.frequency = highest_of(*setup.frequency);
    dynamics_ = make_generated_dynamics<Real>(
        space_, *setup.steps, [this](int field) -> const Field<Real>& { return unchanging_[slots_[field]]; },
        setup.seed);
    control_.emplace(space_, *dynamics_, std::move(control));
    this->integrator_ = make_integrator({space_, dynamics_.get(), *control_, std::move(state), keys});
  }

  void add_energy(std::vector<double>& row) override { this->measure(*setup_.energy, row); }

 private:
  Field<Real> first_values(std::size_t field) {
    const InitialField initial(*setup_.fields[field].initial, setup_.mesh, space_.walls(), space_.device());
    Field<Real> values(space_.grid(), space_.everywhere());
    values.fill_rows([&](int y) { return initial.row(y); });
    if (!std::isfinite(space_.range_of(values).width()))
      setup_.fields[field].initial->keys.fail("has values that are too large for this precision");
    return values;
  }

  std::unique_ptr<Integrator<Real>> make_integrator(IntegratorParts<Real> parts) {
    const Stepping& stepping = setup_.stepping;
    if (stepping.method == "euler")
      return make_euler<Real>(std::move(parts),
                              [&](const Moment<Real>& first) { return control_->first_euler_step(first); });
    auto scheme = make_rkc<Real>(space_, *dynamics_, *control_, parts.state.size());
    if (stepping.step) return make_fixed_step(std::move(parts), std::move(scheme), *stepping.step);
    return make_adaptive_step(std::move(parts), std::move(scheme), stepping.tolerance);
  }

  [[nodiscard]] typename Observer<Real>::Inputs fields_with(const State<Real>& state) const {
    return [&](int field) -> const Field<Real>& {
      return (setup_.steps->changes[field] ? state : unchanging_)[slots_[field]];
    };
  }

  typename MeasuringControl<Real>::Gauge highest_of(const RuleProgram& rule) {
    return [this, observer = std::make_shared<Observer<Real>>(space_, rule)](const Moment<Real>& moment) {
      const std::span result = std::span(*moment.idle.front()).first(1);
      observer->run(fields_with(moment.state), std::array{moment.time}, result);
      const double highest = space_.range_of(result.front()).high;
      return std::isfinite(highest) && highest > 0 ? highest : 0;
    };
  }

  const Field<Real>& stored(int quantity) override {
    const auto fields = fields_with(this->integrator_->state());
    if (quantity < std::ssize(slots_)) return fields(quantity);
    if (std::exchange(this->derived_, quantity) != quantity)
      lets_.at(quantity).run(fields, std::array{this->counters().time}, shown_);
    return shown_.front();
  }

  const Setup& setup_;
  State<Real> unchanging_;
  /// Each field's place in the state, or among the unchanging ones.
  std::vector<std::size_t> slots_;
  /// The let that was last worked out.
  State<Real> shown_;
  std::map<int, Observer<Real>> lets_;
  std::unique_ptr<Dynamics<Real>> dynamics_;
  std::optional<MeasuringControl<Real>> control_;
};

}  // namespace

std::unique_ptr<PhaseField> make_model(const Setup& setup, Device& device) {
  const SystemPlan plan(setup, device);
  if (setup.precision == Precision::float32) return std::make_unique<TypedModel<float>>(setup, plan, device);
  return std::make_unique<TypedModel<double>>(setup, plan, device);
}

Estimate estimate_model(const Setup& setup, const Window& window, const Device& device) {
  const SystemPlan plan(setup, device);
  Estimate estimate{describe_stepping(setup.stepping),
                    "not judged for typed equations: compare with a run at half the spacing",
                    plan.device_bytes,
                    GridPlan::bytes_of_field(setup.mesh, setup.precision, device) * plan.changing};
  for (std::size_t field = 0; field < setup.fields.size(); ++field) {
    const InitialField values(*setup.fields[field].initial, setup.mesh, *plan.grid.walls, device);
    if (field == 0) estimate.initial = values.plane(setup.names.front(), window);
  }
  return estimate;
}

}  // namespace stencilsim::equations
