#include "solver/fdtd/problem.hpp"

#include <utility>

#include "solver/fdtd/monitors.hpp"

namespace stencilsim::fdtd {
namespace {

std::vector<WaveMonitorKind> monitor_kinds() {
  using schema::planned;
  return {probe_kind(),
          energy_kind(),
          {planned("resonances")},
          {planned("flux")},
          {planned("transmission")},
          {planned("scattering")},
          {planned("far-field")},
          {planned("field-map")},
          {planned("port")},
          {planned("ldos")}};
}

std::vector<Quantity> quantities(bool is_si) {
  std::vector<Quantity> fields;
  for (const Component& component : tm_components()) {
    const char* si_unit = component.is_electric ? "V/m" : "A/m";
    fields.push_back({std::string(component.name), is_si ? si_unit : "1"});
  }
  return fields;
}

Setup read_setup(Value& root, Diagnostics& diagnostics) {
  const bool is_si = root["units"].is("si");
  const Vacuum vacuum = is_si ? si_vacuum : Vacuum{};
  const YeeGrid grid = read_yee_grid(root, diagnostics);
  auto sources =
      diagnostics.try_reading([&] { return read_sources(root["sources"], grid, vacuum.speed, diagnostics); });
  Media media = read_media(root, grid.mesh, diagnostics);
  const Clock clock = read_clock(root["time"], grid.mesh, vacuum.speed * media.top_speed(), diagnostics);
  return {vacuum,           grid, std::move(media), clock, std::move(sources).value_or(std::vector<Source>{}),
          quantities(is_si)};
}

class WaveProblem final : public Problem {
 public:
  WaveProblem(Value& root, Diagnostics& diagnostics)
      : setup_(read_setup(root, diagnostics)),
        outline_{.mesh = setup_.grid.mesh,
                 .timeline = setup_.clock.timeline(),
                 .precision = read_precision(root),
                 .fields = setup_.fields,
                 .setup = {"epsilon", "1"},
                 .length_unit = root["units"].is("si") ? "m" : "1",
                 .time_unit = root["units"].is("si") ? "s" : "1"},
        monitors_(read_monitors(root["monitors"], monitor_kinds(), setup_, outline_, diagnostics)) {}

  [[nodiscard]] const Outline& outline() const override { return outline_; }

  [[nodiscard]] Simulation set_up(Device& device) const override {
    return with_monitors(
        std::make_unique<WaveModel>(setup_, make_tm_fields(setup_, outline_.precision, device)), monitors_,
        outline_);
  }

  /// A perfect conductor shows as 0: an infinity would ruin a viewer's colour range.
  [[nodiscard]] std::vector<float> setup_values(const Window& window, int threads) const override {
    const LabelGrid labels = setup_.media.scene.paint(setup_.grid.points(), {0, 0}, threads);
    std::vector<float> epsilon;
    epsilon.reserve(window.points.cells());
    for (int j = 0; j < window.points.height; ++j) {
      for (int i = 0; i < window.points.width; ++i) {
        const Material& material =
            setup_.media.materials[labels(window.x + i * window.stride, window.y + j * window.stride)];
        epsilon.push_back(material.is_perfect_conductor ? 0 : static_cast<float>(material.epsilon));
      }
    }
    return epsilon;
  }

 private:
  Setup setup_;
  Outline outline_;
  std::vector<MonitorPlan<WaveModel>> monitors_;
};

}  // namespace

ModelKind model_kind() {
  using namespace schema;
  const Keys physics{
      with_default("units", choice({"si", "normalized"}), "si", "normalized means c0 = eps0 = mu0 = 1"),
      with_default("polarization", choice({"tm"}, {"te"}), "tm", "tm has ez, hx and hy"),
      planned("bloch", "0")};
  const Keys run{sources_key(), monitors_key(variants_of(monitor_kinds())), snapshots_key(component_list()),
                 time_key(), precision_key("float32")};
  return {variant("fdtd", physics + boundary_keys() + media_keys() + run, "electromagnetic waves"),
          [](Value& root, Diagnostics& diagnostics) -> std::unique_ptr<Problem> {
            return std::make_unique<WaveProblem>(root, diagnostics);
          }};
}

}  // namespace stencilsim::fdtd
