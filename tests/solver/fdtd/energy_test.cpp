#include <gmock/gmock.h>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

class TeEnergies : public CaseTest {};

// Where the real and the imaginary part meet, a coupled point may lie beside a dead one.
TEST_P(TeEnergies, AreKeptWithABlochPhaseBesideMetal) {
  const Column energy = run(R"(model: fdtd
units: normalized
polarization: te
grid: {cells: [36, 30], spacing: 0.1}
boundary: {x: periodic, y: pec}
bloch: [0.11, 0]
materials: {glass: {epsilon: 3.4}}
geometry:
  - {shape: ring, center: [1.27, 0.7], radii: [0.32, 0.52], material: glass}
  - {shape: ring, center: [2.38, 1.35], radii: [0.24, 0.44], material: pec}
sources: [{type: point, position: [1.68, 1.62], waveform: {type: gaussian, frequency: 0.6, bandwidth: 1}}]
monitors: [{type: energy, every: 20}]
snapshots: none
time: {end: 80}
)")
                            .table("energy")
                            .at("energy");
  ASSERT_GT(energy.at(1), 0);
  EXPECT_THAT(Column(energy.begin() + 2, energy.end()),
              testing::Each(testing::DoubleNear(energy[1], 0.01 * energy[1])));
}

TEST_P(TeEnergies, DoNotGrowFromAHardSourceOnAnOutline) {
  const std::string yaml = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: 40, spacing: 0.05}
boundary: pec
materials: {rod: {epsilon: 12}}
geometry: [{shape: circle, center: [1, 1], radius: 0.4, material: rod}]
sources:
  - {type: point, component: ey, hard: true, position: [1.3, 1.275], waveform: {type: gaussian, frequency: 1, bandwidth: 3}}
monitors: [{type: energy, every: 20}]
snapshots: none
time: {end: 300}
)";
  for (const char* rod : {"materials.rod={epsilon: 12}", "materials.rod={drude: [{frequency: 2}]}"}) {
    const Column energy = run(yaml, {rod}).table("energy").at("energy");
    ASSERT_GT(energy.at(1), 0);
    // The poles hold a varying part of the energy, which is not counted.
    EXPECT_THAT(energy, testing::Each(testing::Lt(3 * energy[1]))) << rod;
  }
}

INSTANTIATE_ON_TUNED_DEVICES(TeEnergies);

}  // namespace
}  // namespace stencilsim
