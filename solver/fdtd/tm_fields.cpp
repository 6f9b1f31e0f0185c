#include <algorithm>

#include "kernels/core/axis_table.hpp"
#include "kernels/core/field_store.hpp"
#include "kernels/core/operations.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/tm.hpp"
#include "kernels/rules/tm_observers.hpp"
#include "solver/fdtd/coefficients.hpp"
#include "solver/fdtd/fields.hpp"

namespace stencilsim::fdtd {
namespace {

/// The tables of signals and of taps hold at most this many values, unless one step needs more.
constexpr std::size_t table_values = 1 << 20;
constexpr std::size_t table_steps = 1 << 13;

/// The tables of one axis, at its nodes or its midpoints.
template <class Real>
struct PointTables {
  AxisTable<Real> decay;
  AxisTable<Real> wall_factor;
  AxisTable<double> inner_share;

  PointTables(Device& device, const YeeLine& line, const Coefficients& coefficients, int axis,
              Stagger stagger)
      : decay(device, line.points(), [&](int i) { return coefficients.decay(axis, stagger, i); }),
        wall_factor(device, line.points(), [&](int i) { return coefficients.wall_factor(axis, stagger, i); }),
        inner_share(device, line.points(), [&](int i) { return line.inner_share(i, stagger); }) {}
};

template <class Real>
struct LineTables {
  PointTables<Real> nodes;
  PointTables<Real> midpoints;

  LineTables(Device& device, const Setup& setup, const Coefficients& coefficients, int axis)
      : nodes(device, setup.grid.lines[axis], coefficients, axis, Stagger::node),
        midpoints(device, setup.grid.lines[axis], coefficients, axis, Stagger::midpoint) {}

  [[nodiscard]] rules::YeeAxis<Real> for_rule() const {
    return {{nodes.decay.origin(), nodes.wall_factor.origin()},
            {midpoints.decay.origin(), midpoints.wall_factor.origin()}};
  }
  [[nodiscard]] typename rules::TmEnergy<Real>::Shares shares() const {
    return {nodes.inner_share.origin(), midpoints.inner_share.origin()};
  }
};

template <class Real>
class TmFields final : public Fields {
  using Rule = rules::Tm<Real>;

 public:
  static std::unique_ptr<Fields> make(const Setup& setup, Precision precision, Device& device) {
    const std::string what = setup.grid.mesh.describe();
    device.require_memory(what, FieldStore<Rule>::bytes(setup.grid.points()), Coefficients::bytes(setup));
    const Coefficients coefficients(setup, precision, device.options().threads);
    FeatureMap features = coefficients.features();
    device.require_memory(what, FieldStore<Rule>::bytes(features), 0);
    return std::make_unique<TmFields>(setup, coefficients, std::move(features), device);
  }

  TmFields(const Setup& setup, const Coefficients& coefficients, FeatureMap features, Device& device)
      : setup_(setup),
        grid_(device, std::move(features)),
        store_(grid_),
        x_(device, setup, coefficients, 0),
        y_(device, setup, coefficients, 1),
        rule_{{}, static_cast<Real>(setup.grid.mesh.aspect()), x_.for_rule(), y_.for_rule()},
        engine_(make_engine<Rule>(grid_, {.sites = coefficients.sites()})),
        max_steps_(std::clamp<std::size_t>(
            table_values / std::max({setup.sources.size(), setup.taps.size(), std::size_t{1}}),
            engine_->depth(), table_steps)),
        signals_(device, max_steps_ * setup.sources.size()),
        taps_(device, max_steps_ * setup.taps.size()),
        sum_energy_(device, grid_.extent()) {
    store_[Rule::gain].fill([&](int x, int y) { return coefficients.gain(x, y); });
    store_[Rule::conductance].fill([&](int x, int y) { return coefficients.conductance(x, y); });
    store_[Rule::reluctance_x].fill(
        [&](int x, int y) { return coefficients.reluctance(tm_components()[Rule::hx], x, y); });
    store_[Rule::reluctance_y].fill(
        [&](int x, int y) { return coefficients.reluctance(tm_components()[Rule::hy], x, y); });
  }

  [[nodiscard]] int depth() const override { return engine_->depth(); }
  [[nodiscard]] int max_steps() const override { return static_cast<int>(max_steps_); }

  std::optional<Fault> advance(int steps, std::span<const double> signals, std::span<double> taps,
                               bool to_observe) override {
    std::vector<Real> values(signals.begin(), signals.end());
    signals_.upload(values);
    const SiteTables<Real> tables{signals_.data(), static_cast<int>(setup_.sources.size()), taps_.data(),
                                  static_cast<int>(setup_.taps.size())};
    const int alone = to_observe ? 1 : 0;
    engine_->advance(rule_, store_.ports(), steps - alone, tables);
    engine_->advance(rule_, store_.ports(), alone, tables, steps - alone);
    values.resize(taps.size());
    taps_.download(values);
    std::ranges::copy(values, taps.begin());
    return engine_->take_fault();
  }

  void pack(const Component& component, const Window& window, std::byte* out) override {
    const auto pack_from = [&]<class Source>(const Source& source) {
      for_each(
          grid_.device(), window.points,
          PackWindow<Real, Source>{source, window, setup_.scale_of(component), reinterpret_cast<Real*>(out)});
    };
    if (component.is_electric) return pack_from(store_[component.field].view());
    const bool along_x = component.stagger[0] == Stagger::midpoint;
    const YeeLine& line = setup_.grid.lines[along_x ? 0 : 1];
    pack_from(rules::MagneticAtNodes<Real>{straddling(component.field), along_x,
                                           line.axis.periodic ? line.axis.cells - 1 : 0, line.parity(0)});
  }

  double energy() override {
    return Coefficients::energy_scale(setup_) *
           sum_energy_({store_[Rule::ez].view(), straddling(Rule::hx), straddling(Rule::hy),
                        store_[Rule::gain].view(), store_[Rule::conductance].view(),
                        store_[Rule::reluctance_x].view(), store_[Rule::reluctance_y].view(), rule_.aspect,
                        x_.shares(), y_.shares()});
  }

 private:
  [[nodiscard]] rules::StraddlingField<Real> straddling(int field) const {
    return {store_.previous(field).view(), store_[field].view()};
  }

  const Setup& setup_;
  Grid grid_;
  FieldStore<Rule> store_;
  LineTables<Real> x_;
  LineTables<Real> y_;
  Rule rule_;
  std::unique_ptr<Engine<Rule>> engine_;
  std::size_t max_steps_;
  Buffer<Real> signals_;
  Buffer<Real> taps_;
  Reduction<rules::TmEnergy<Real>> sum_energy_;
};

}  // namespace

std::unique_ptr<Fields> make_tm_fields(const Setup& setup, Precision precision, Device& device) {
  return precision == Precision::float32 ? TmFields<float>::make(setup, precision, device)
                                         : TmFields<double>::make(setup, precision, device);
}

}  // namespace stencilsim::fdtd
