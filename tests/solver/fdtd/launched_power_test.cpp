// `relative_to: source`, far from the waveform's frequency too.
#include <gmock/gmock.h>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using LaunchedPower = CaseTest;

void expect_all_near(const Column& values, double expected, double tolerance) {
  EXPECT_LT(largest_difference(values, Column(3, expected)), tolerance) << testing::PrintToString(values);
}

/// The wave's angle, and with it its power, change with the frequency.
const std::string slanting_wave = R"(model: fdtd
units: normalized
grid: {size: [0.2, 4], spacing: 0.05}
boundary: {x: periodic, y: pml}
bloch: [0.35, 0]
pml: {thickness: 1}
materials: {glass: {epsilon: 1.5, lorentz: [{strength: 0.7, frequency: 1.6}]}}
background: glass
sources:
  - {type: plane-wave, from: [0, 2.707], to: [0.2, 2.707], direction: -y, amplitude: 3,
     waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.5}}
monitors:
  - {type: flux, from: [0, 1.5], to: [0.2, 1.5], frequencies: &band [0.55, 0.7, 0.85], relative_to: source}
  - {name: part, type: port, from: [0, 2], to: [0.2, 2], frequencies: *band, relative_to: source}
  - {name: whole, type: port, from: [0, 2], to: [0.2, 2], frequencies: *band}
snapshots: none
time: {end: 80}
)";

TEST_P(LaunchedPower, OfAPlaneWaveKeepsSignsAndPhases) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Results results = run(slanting_wave, {polarization});
    expect_all_near(results.table("flux").at("power"), -1, 2e-4);
    expect_all_near(results.table("part").at("backward"), 1, 2e-4);
    EXPECT_LT(largest_difference(results.table("part").at("backward_phase"),
                                 results.table("whole").at("backward_phase")),
              1e-9);
  }
}

TEST_P(LaunchedPower, IsThatOfASineToo) {
  const Results results = run(slanting_wave, {"sources.0.waveform={type: sine, frequency: 0.7, ramp: 8}"});
  EXPECT_NEAR(results.table("flux").at("power")[1], -1, 1e-3);
  EXPECT_NEAR(results.table("flux").at("power")[0], 0, 1e-4);
}

TEST_P(LaunchedPower, IsNoNumberWhereTheWaveDoesNotPropagate) {
  const Results results = run(slanting_wave, {"monitors.0.frequencies=0.2", "time.end=5"});
  EXPECT_TRUE(std::isnan(results.table("flux").at("power")[0]));
  EXPECT_THAT(results.summary.warnings, testing::Contains(testing::HasSubstr("launches no wave")));
}

TEST_P(LaunchedPower, GivesWayToAPortNamedSource) {
  const Results results = run(slanting_wave, {"monitors.whole.from=[0, 2.4]", "monitors.whole.to=[0.2, 2.4]",
                                              "monitors.part.from=[0, 2.4]", "monitors.part.to=[0.2, 2.4]",
                                              "monitors.whole.name=source", "time.end=20"});
  expect_all_near(results.table("part").at("backward_phase"), 0, 1e-9);
}

const std::string open_launch = R"(model: fdtd
units: normalized
grid: {size: [3, 12], spacing: 0.05, center: [0, 0]}
pml: {thickness: 0.6}
materials: {core: {index: 2}}
sources:
  - {type: beam, from: [-0.7, -5.3], to: [-0.7, 5.3], focus: [1, 0.5], waist: 1.8, angle: 15, amplitude: 2,
     waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.6}}
monitors: [{type: flux, from: [0, -5.4], to: [0, 5.4], frequencies: [0.55, 0.7, 0.85], relative_to: source}]
snapshots: none
time: {end: 45}
)";

TEST_P(LaunchedPower, OfABeamAndOfAModeAllArrives) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    expect_all_near(run(open_launch, {polarization}).table("flux").at("power"), 1, 1e-3);
    const Results guided =
        run(open_launch, {polarization, "grid.size=[3, 5]",
                          "geometry=[{shape: rectangle, center: [0, 0], size: [9, 0.5], material: core}]",
                          ("sources=[{type: mode, from: [-0.7, -1.8], to: [-0.7, 1.8], direction: +x, "
                           "waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.6}}]"),
                          ("monitors=[{type: port, from: [0.5, -1.8], to: [0.5, 1.8], frequencies: [0.55, "
                           "0.7, 0.85], relative_to: source}]")});
    expect_all_near(guided.table("port").at("forward"), 1, 1e-3);
  }
}

INSTANTIATE_ON_TUNED_DEVICES(LaunchedPower);

}  // namespace
}  // namespace stencilsim
