#include "solver/fdtd/stepping/fields.hpp"

#include <algorithm>
#include <deque>

#include "kernels/core/axis_table.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/edge_table.hpp"
#include "solver/fdtd/recording/fourier_sums.hpp"
#include "solver/fdtd/stepping/map_sampler.hpp"
#include "solver/fdtd/stepping/margins.hpp"
#include "solver/fdtd/stepping/rule_fields.hpp"
#include "solver/fdtd/stepping/signal_queue.hpp"
#include "solver/fdtd/stepping/stored_nodes.hpp"
#include "solver/fdtd/stepping/variations.hpp"
#include "solver/run/field_archive.hpp"

namespace stencilsim::fdtd {
namespace {

/// The widest table of a chunk holds at most this many values, unless one launch needs more.
constexpr std::size_t table_values = 1 << 23;
/// The host writes the signals anew for each chunk, so they should stay in its cache.
constexpr std::size_t signal_values = 1 << 19;
constexpr std::size_t table_steps = 1 << 13;

/// The tables of one axis, at its nodes or its midpoints.
template <class Real>
struct PointTables {
  rules::EdgeTable<Real> edges;
  AxisTable<double> inner_share;

  PointTables(Device& device, const YeeLine& line, const BlochAxis& stored, const Coefficients& coefficients,
              int axis, Stagger stagger)
      : edges(device, stored.size(),
              [&](int i) {
                return stored.is_padding(i) ? rules::EdgePoint<double>{.direct = 0}
                                            : coefficients.edge_point(axis, stagger, stored.point(i));
              }),
        inner_share(device, stored.size(), [&](int i) {
          return stored.period(i) == 0 && !stored.is_padding(i) ? line.inner_share(stored.point(i), stagger)
                                                                : 0;
        }) {}
};

template <class Real>
struct LineTables {
  PointTables<Real> nodes;
  PointTables<Real> midpoints;

  LineTables(Device& device, const YeeGrid& grid, const Coefficients& coefficients, int axis)
      : nodes(device, grid.lines[axis], coefficients.layout().axis(axis), coefficients, axis, Stagger::node),
        midpoints(device, grid.lines[axis], coefficients.layout().axis(axis), coefficients, axis,
                  Stagger::midpoint) {}

  [[nodiscard]] typename rules::Yee<Real>::Axis for_rule() const {
    return {nodes.edges.view(), midpoints.edges.view()};
  }
  [[nodiscard]] rules::EnergyShares shares() const {
    return {nodes.inner_share.origin(), midpoints.inner_share.origin()};
  }
};

template <class Real>
std::vector<rules::Pole<Real>> rounded(const std::vector<rules::Pole<double>>& poles) {
  std::vector<rules::Pole<Real>> table;
  table.reserve(poles.size());
  for (const auto& [keep, restore, drive] : poles)
    table.push_back({static_cast<Real>(keep), static_cast<Real>(restore), static_cast<Real>(drive)});
  return table;
}

std::vector<Site> joined(std::vector<Site> first, const std::vector<Site>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

FeatureMap features_of(const Coefficients& coefficients, const Slab& slab, bool in_detail, int threads) {
  FeatureMap features = coefficients.features(slab, in_detail, threads);
  place_nodes(features, coefficients, slab);
  if (features.patch_side() < block_side) mark_variations(features, coefficients, slab, threads);
  return features;
}

template <class Real>
double table_bytes(const Coefficients& coefficients, const NodeList& nodes) {
  std::size_t bytes = coefficients.poles().size() * sizeof(rules::Pole<Real>);
  for (const ListedNode& node : nodes.all())
    bytes += sizeof node + node.branch_count * sizeof(rules::Branch<Real>);
  return static_cast<double>(bytes);
}

template <class Rule>
FieldBytes bytes_for(const Setup& setup, const Coefficients& coefficients, const FeatureMap& features,
                     Rows own_rows) {
  const int layers = coefficients.layers();
  const double store = FieldStore<Rule>::bytes(features, layers) +
                       table_bytes<typename Rule::Real>(coefficients, features.nodes());
  double spectra = 0;
  for (const SpectrumRequest& request : setup.recording.spectra())
    spectra += FourierSums<typename Rule::Real>::bytes(request.within(own_rows));
  // A checkpoint has a feature's states on the whole grid, and the last one has Hz twice.
  double stored_layers = setup.space.main().is_electric ? 0 : 1;
  for (const FieldSpec spec : Rule::fields) {
    if (spec.role == Role::state && !spec.in_nodes &&
        (spec.feature == 0 || features.count_blocks(spec.feature) > 0))
      stored_layers += spec.layered ? layers : 1;
  }
  const auto layer_bytes = static_cast<double>(features.extent().cells() * sizeof(typename Rule::Real));
  const auto in_nodes = static_cast<double>(features.nodes().state_count() * sizeof(double));
  return {store + spectra, stored_layers * layer_bytes + in_nodes + spectra};
}

template <class Real>
FieldBytes bytes_in(const Setup& setup, const Coefficients& coefficients, const FeatureMap& features) {
  const Rows all{0, features.extent().height};
  return setup.space.polarization->is_tm() ? bytes_for<rules::Tm<Real>>(setup, coefficients, features, all)
                                           : bytes_for<rules::Te<Real>>(setup, coefficients, features, all);
}

template <class Real>
void fill_with_noise(Field<Real>& field) {
  field.fill([](int x, int y) { return uniform_noise(0, x, y) - 0.5; });
}

template <class Rule>
class FieldsOf final : public Fields {
  using Real = typename Rule::Real;

 public:
  static std::unique_ptr<Fields> make(const Setup& setup, Precision precision, Device& device) {
    const Coefficients coefficients(setup, precision);
    const Slab slab = coefficients.layout().slab_for(device.team());
    FeatureMap features =
        features_of(coefficients, slab, device.kind() == DeviceKind::cuda, device.options().threads);
    const FieldBytes bytes =
        bytes_for<Rule>(setup, coefficients, features, coefficients.layout().own_points(slab));
    const Memory memory =
        device.place_fields(setup.space.mesh().describe() + ", with its materials and spectra,", bytes.all);
    return std::make_unique<FieldsOf>(setup, coefficients, coefficients.drives(setup.sources),
                                      std::move(features), Placement{slab, memory}, device);
  }

  FieldsOf(const Setup& setup, const Coefficients& coefficients, const Drives& drives, FeatureMap features,
           const Placement& placement, Device& device)
      : space_(setup.space),
        grid_(device, std::move(features), coefficients.layers(), placement),
        store_(grid_),
        margins_(grid_, space_.grid, setup.recording),
        x_(device, space_.grid, coefficients, 0),
        y_(device, space_.grid, coefficients, 1),
        poles_(device, rounded<Real>(coefficients.poles())),
        branches_(device, HasNodes<Rule> ? branch_table<Real>(grid_, coefficients, space_.grid)
                                         : std::vector<rules::Branch<Real>>{}),
        rule_(make_rule(coefficients)),
        engine_(make_engine<Rule>(grid_,
                                  {.sites = joined(drives.sites, setup.recording.taps()),
                                   .max_steps = margins_.interval(),
                                   .rule = &rule_,
                                   .margins = margins_.copies(),
                                   .has_walls = {!space_.mesh().x().periodic, !space_.mesh().y().periodic}})),
        signal_count_(setup.signal_count()),
        tap_count_(static_cast<int>(setup.recording.taps().size())),
        drive_mixer_(device, drives.sums),
        trace_mixer_(device, setup.recording.traces()),
        max_steps_(longest_chunk()),
        signals_(device, std::size_t{1} * signal_rows() * signal_count_),
        drives_(device, max_steps_ * drive_mixer_.size()),
        taps_(device, max_steps_ * tap_count_),
        traces_(device, max_steps_ * trace_mixer_.size()),
        staging_(signals_.size()),
        energy_scale_(coefficients.energy_scale()),
        sum_energy_(grid_) {
    fill_materials(store_, coefficients);
    for (const SpectrumRequest& request : setup.recording.spectra())
      spectra_.emplace_back(grid_, request, own_rows());
    maps_.emplace(space_, grid_, spectra_, engine_->skills().taps_areas);
    // A GPU loads the code of all maps when it first runs one. Those milliseconds are set-up, not stepping.
    mix_drives(0, 1);
  }

  [[nodiscard]] const Grid& grid() const override { return grid_; }
  [[nodiscard]] Rows own_rows() const override { return BlochLayout(space_.grid).own_points(grid_.slab()); }

  [[nodiscard]] int depth() const override { return engine_->depth(); }
  [[nodiscard]] int max_steps() const override { return static_cast<int>(max_steps_); }

  void load_signals(std::int64_t first_step, std::span<const double> signals) override {
    const std::size_t width = std::max(signal_count_, 1);
    staging_.assign(signals.begin(), signals.end());
    for_stretches_of_ring(signal_rows(), first_step, static_cast<int>(signals.size() / width),
                          [&](int row, int done, int count) {
                            signals_.upload(std::span(staging_).subspan(done * width, count * width),
                                            row * width);
                          });
  }

  void start(std::int64_t first_step, int steps, bool to_observe) override {
    mix_drives(first_step, steps);
    const SiteTables<Real> tables{drives_.data(), drive_mixer_.size(), taps_.data(), tap_count_};
    for (int done = 0; done < steps;) {
      const std::int64_t step = first_step + done;
      int count = std::min(steps - done, maps_->most_steps(step));
      if (to_observe && done + count == steps && count > 1) --count;
      AdvanceOptions options{.first_step = done, .area_taps = maps_->taps(step, done)};
      count = margins_.prepare(step, count, engine_->skills(), store_, options);
      engine_->advance(rule_, store_.bindings(), count, tables, options);
      maps_->sample(step, count, [&](int field) { return store_[field].view(); });
      done += count;
    }
    for (FourierSums<Real>& sums : spectra_) sums.add_taps(taps_.data(), tap_count_, first_step, steps);
    trace_mixer_.mix(taps_.data(), tap_count_, steps, traces_.data());
  }

  std::optional<Fault> finish(std::span<double> traces) override {
    staging_.resize(traces.size());
    traces_.download(staging_);
    std::ranges::copy(staging_, traces.begin());
    // Each rank has only its own taps.
    grid_.team().add_up(traces);
    return engine_->take_fault();
  }

  void pack(const Component& component, Part part, const Window& window, std::byte* out) override {
    const rules::LastTwo<Real> field =
        component.is_electric ? latest(component) : last_two(store_, component.field);
    for_each(grid_.device(), window.points,
             main_points_of(space_, component, part, field, window, space_.scale_of(component),
                            reinterpret_cast<Real*>(out)));
  }

  rules::Energy energy() override {
    return sum_energy_(energy_of(rule_, store_, {x_.shares(), y_.shares()}, grid_)) * energy_scale_;
  }

  std::vector<std::complex<double>> fourier_sums(int request, std::size_t frequency) override {
    return spectra_[request].at(frequency);
  }

  void read_fourier_sums(int request, std::size_t frequency, std::size_t first,
                         std::span<std::complex<double>> sums) override {
    spectra_[request].read(frequency, first, sums);
  }

  std::vector<std::complex<double>> gauge_sums(int request) override { return spectra_[request].gauges(); }

  void randomize() override { fill_with_noise(store_[space_.main().field]); }

  void serialize(const Archive& archive) override {
    const Archive spectra = archive.part("spectra");
    for (std::size_t i = 0; i < spectra_.size(); ++i) spectra_[i].serialize(spectra.part(std::to_string(i)));
    serialize_state(archive.part("fields"), grid_, store_);
  }

  void serialize_for_viewing(const Archive& archive) override {
    constexpr const char* name = "previous_hz";
    if (space_.main().is_electric || (archive.is_loading() && !archive.has_part(name))) return;
    serialize_field(archive, name, grid_, store_.previous(space_.main().field));
  }

 private:
  using EnergyTerm =
      decltype(energy_of(std::declval<Rule>(), std::declval<FieldStore<Rule>>(), {}, std::declval<Grid>()));

  [[nodiscard]] std::size_t longest_chunk() const {
    const std::size_t whole_run = round_up<std::int64_t>(space_.clock.steps + 1, engine_->depth());
    return std::clamp<std::size_t>(
        std::min({signal_values / std::max(signal_count_, 1),
                  table_values / std::max({drive_mixer_.size(), tap_count_, 1}), whole_run}),
        engine_->depth(), table_steps);
  }

  void mix_drives(std::int64_t first_step, int steps) {
    for_stretches_of_ring(signal_rows(), first_step, steps,
                          [&](std::int64_t row, std::int64_t done, int count) {
                            drive_mixer_.mix(signals_.data() + row * signal_count_, signal_count_, count,
                                             drives_.data() + done * drive_mixer_.size());
                          });
  }

  [[nodiscard]] rules::LastTwo<Real> latest(const Component& component) const {
    return {store_[component.field].view(), store_[component.field].view()};
  }

  [[nodiscard]] Rule make_rule(const Coefficients& coefficients) const {
    Rule rule{{static_cast<Real>(space_.mesh().aspect()), x_.for_rule(), y_.for_rule(), poles_.data(),
               static_cast<Real>(coefficients.shared_restore())},
              {}};
    if constexpr (HasNodes<Rule>) rule.branches = branches_.data();
    return rule;
  }

  const Space& space_;
  Grid grid_;
  FieldStore<Rule> store_;
  Margins<Rule> margins_;
  LineTables<Real> x_;
  LineTables<Real> y_;
  Buffer<rules::Pole<Real>> poles_;
  Buffer<rules::Branch<Real>> branches_;
  Rule rule_;
  std::unique_ptr<Engine<Rule>> engine_;
  int signal_count_;
  int tap_count_;
  Mixer<Real> drive_mixer_;
  Mixer<Real> trace_mixer_;
  std::size_t max_steps_;
  /// A ring of rows, by step.
  Buffer<Real> signals_;
  Buffer<Real> drives_;
  Buffer<Real> taps_;
  Buffer<Real> traces_;
  std::vector<Real> staging_;
  std::deque<FourierSums<Real>> spectra_;
  std::optional<MapSampler<Real>> maps_;
  double energy_scale_;
  Reduction<EnergyTerm> sum_energy_;
};

template <class Real>
std::unique_ptr<Fields> make_in(const Setup& setup, Precision precision, Device& device) {
  return setup.space.polarization->is_tm() ? FieldsOf<rules::Tm<Real>>::make(setup, precision, device)
                                           : FieldsOf<rules::Te<Real>>::make(setup, precision, device);
}

}  // namespace

double least_field_bytes(Extent points, Precision precision) {
  return precision == Precision::float32 ? FieldStore<rules::Tm<float>>::bytes(points)
                                         : FieldStore<rules::Tm<double>>::bytes(points);
}

FieldBytes field_bytes(const Setup& setup, Precision precision, int threads) {
  const Coefficients coefficients(setup, precision);
  const FeatureMap features =
      features_of(coefficients, coefficients.layout().slab_for(Team::alone()), false, threads);
  return precision == Precision::float32 ? bytes_in<float>(setup, coefficients, features)
                                         : bytes_in<double>(setup, coefficients, features);
}

std::unique_ptr<Fields> make_fields(const Setup& setup, Precision precision, Device& device) {
  return precision == Precision::float32 ? make_in<float>(setup, precision, device)
                                         : make_in<double>(setup, precision, device);
}

}  // namespace stencilsim::fdtd
