#include "solver/bench/workloads.hpp"

#include <fmt/format.h>

#include "solver/bench/everyday_cases.hpp"
#include "solver/models.hpp"

namespace stencilsim::bench {
namespace {

const std::string common = "params: {n: 1024}\nsnapshots: none\n";
const std::string unit_grid = "grid: {cells: n, spacing: 1}\n";

const std::string endless_waves = common + "model: fdtd\ntime: {steps: 1e9}\n";
const std::string waves = endless_waves + unit_grid + "units: normalized\n";

const std::string rods = waves + R"(
materials: {rod: {epsilon: 4}}
geometry:
  - {shape: circle, center: [40, 40], radius: 4, material: rod, repeat: {count: [floor(n / 20) - 3, floor(n / 20) - 3], step: [20, 20]}}
sources: [{type: point, position: [n / 2, n / 2], waveform: {type: sine, frequency: 0.01}}]
monitors: [{type: probe, position: [n / 2 + 3, n / 2 + 2]}]
)";

const std::string scatterers = waves + R"(
polarization: te
materials:
  glass: {index: 1.5}
  metal: {drude: [{frequency: 0.05, damping: 0.002}]}
geometry:
  - {shape: ellipse, center: [0.37 * n, n / 2], radii: [0.1 * n, 0.25 * n], material: glass}
  - {shape: circle, center: [0.63 * n, n / 2], radius: 0.12 * n, material: metal}
sources: [{type: plane-wave, min: [24, 24], max: [n - 24, n - 24], waveform: {type: gaussian, frequency: 0.02}}]
monitors: [{type: scattering, frequencies: {from: 0.01, to: 0.03, count: 100}}]
)";

const std::string quench = "model: cahn-hilliard\nkappa: 1\ninitial: {value: 0, noise: 0.1}\n";
const std::string mixture = common + unit_grid + quench;

template <class Real>
void add_in(Precision precision, std::vector<Workload>& all) {
  all.insert(all.end(),
             {{"tm", precision, rods + "smoothing: false\n", "tm", 1, 7, two_pass_waves<Real>},
              {"te-smoothed", precision, rods + "polarization: te\n", "", 1, 7, two_pass_waves<Real>},
              {"te-scattering", precision, scatterers, "te", 1, 7, two_pass_waves<Real>},
              {"euler", precision, mixture + "time: {method: euler, step: 0.01, steps: 1e9}\n", "euler", 2, 2,
               two_pass_mixture<Real>},
              {"rkc", precision, mixture + "time: {method: rkc, step: 3, steps: 1e9}\n", "rkc", 2, 5,
               two_pass_mixture<Real>}});
  const auto add_stencil = [&](const char* name, const Weights& weights, int applications = 1) {
    all.push_back({name, precision, "", "", 0, 2, nullptr, StencilWork{weights, applications}});
  };
  const Weights laplacian = Weights::along_x({1, -2, 1}) + Weights::along_y({1, -2, 1});
  add_stencil("5-point", laplacian);
  add_stencil("9-wide-x", Weights::along_x(central_weights(2, 8)));
  add_stencil("9-wide-y", Weights::along_y(central_weights(2, 8)));
  add_stencil("5-point-x24", Weights::identity() + 0.125 * laplacian, 24);
}

void add_volumes(std::vector<Workload>& all) {
  const std::string cube = common + "grid: {cells: [n, n, n], spacing: 1}\n";
  const std::string built_in = cube + quench;
  const std::string typed = cube + "model: equations\nenergy: (c^2 - 1)^2 / 4 + grad2(c) / 2\n"
                                   "fields: {c: {conserved: 1, initial: {value: 0, noise: 0.1}}}\n";
  const std::string euler = "time: {method: euler, step: 0.005, steps: 1e9}\n";
  const auto add = [&](const char* name, const std::string& yaml, int values_per_step,
                       std::optional<StencilWork> stencil = {}) {
    all.push_back(
        {name, Precision::float64, yaml, "", 0, values_per_step, nullptr, std::move(stencil), 0, 3});
  };
  add("euler-3d", built_in + euler, 2);
  add("typed-3d", typed + euler, 2);
  add("walled-3d", built_in + euler + "boundary: no-flux\n", 2);
  add("rkc-3d", built_in + "time: {method: rkc, step: 1.4, steps: 1e9}\n", 5);
  add("7-point", "", 2, StencilWork{laplacian_3d(2)});
  add("25-point", "", 2, StencilWork{laplacian_3d(8)});
}

}  // namespace

Case Workload::at(int side, Device& device) const {
  const std::vector<std::string> overrides{fmt::format("n={}", side),
                                           fmt::format("precision={}", precision_name())};
  return read_case(yaml, name, overrides, models(), [&]() -> Device& { return device; });
}

std::vector<Workload> workloads() {
  std::vector<Workload> all;
  add_in<float>(Precision::float32, all);
  for (const auto& [name, side, yaml] : everyday_cases) {
    all.push_back(
        {name, Precision::float32, endless_waves + yaml, "", 1, 7, two_pass_waves<float>, {}, side});
  }
  add_in<double>(Precision::float64, all);
  add_volumes(all);
  return all;
}

}  // namespace stencilsim::bench
