// The absorption monitor, against transfer matrices, Mie's series and the power that flux boxes miss.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/solver/fdtd/film_powers.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using Absorption = CaseTest;

/// No face lies on the grid, `sheet` is a tenth of a cell thick, and `clay` and `loam` differ only in name.
const std::string lossy_films = R"(model: fdtd
units: normalized
grid: {size: [3, 0.02], spacing: 0.01}
boundary: {x: pml, y: periodic}
pml: {thickness: 0.3}
materials:
  clay: {epsilon: 3, conductivity: 0.8}
  loam: {epsilon: 3, conductivity: 0.8}
  sheet: {conductivity: 300}
  wet: {epsilon: 2, debye: [{strength: 3, time: 0.2}]}
geometry:
  - {shape: rectangle, min: [1.203, -inf], max: [1.417, inf], material: clay}
  - {shape: rectangle, min: [1.417, -inf], max: [1.552, inf], material: loam}
  - {shape: rectangle, min: [1.552, -inf], max: [1.553, inf], material: sheet}
  - {shape: rectangle, min: [1.553, -inf], max: [1.776, inf], material: wet}
sources:
  - {type: plane-wave, from: [0.6, 0], to: [0.6, 0.02], direction: +x, amplitude: 2,
     waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.8}}
monitors:
  - {type: absorption, frequencies: [0.5, 0.9], relative_to: source}
  - {name: front, type: absorption, min: [1.203, 0], max: [1.417, 0.01], frequencies: [0.5, 0.9]}
snapshots: none
time: {end: 40}
)";

TEST_P(Absorption, OfEachFilmIsThatOfItsTransferMatrix) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Results results = run(lossy_films, {polarization});
    const Table table = results.table("absorption");
    for (std::size_t f = 0; f < 2; ++f) {
      const double omega = 2 * pi * table.at("frequency")[f];
      const exact::Complex soil(3, 0.8 / omega);
      const Column expected = exact::film_powers({{soil, 0.214},
                                                  {soil, 0.135},
                                                  {{1, 300 / omega}, 0.001},
                                                  {2.0 + 3.0 / exact::Complex(1, -omega * 0.2), 0.223}},
                                                 omega)
                                  .absorbed;
      double total = 0;
      for (std::size_t n = 0; const char* name : {"clay", "loam", "sheet", "wet"}) {
        EXPECT_NEAR(table.at(name)[f] / expected[n++], 1, 0.02) << polarization << name;
        total += table.at(name)[f];
      }
      EXPECT_DOUBLE_EQ(table.at("total")[f], total);
      // Half the strip, of a wave whose intensity is 2. The box ends where the clay does.
      const Table front = results.table("front");
      EXPECT_NEAR(front.at("total")[f] / (2 * 0.01 * expected[0]), 1, 4e-3) << polarization;
      EXPECT_NEAR(front.at("loam")[f] / front.at("clay")[f], 0, 0.02) << polarization;
    }
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

const std::string lossy_bodies = R"(model: fdtd
units: normalized
precision: float64
grid: {size: [3, 2.4], spacing: [0.05, 0.04]}
pml: {cells: 8}
materials:
  dye: {epsilon: 4, lorentz: [{strength: 0.2, frequency: 0.9, damping: 0.5}]}
  metal: {drude: [{frequency: 1.6, damping: 0.5}], conductivity: 0.3}
geometry:
  - {shape: circle, center: [1.42, 1.13], radius: 0.33, material: dye}
  - {shape: rectangle, center: [1.75, 1.3], size: [0.5, 0.3], angle: 25, material: metal}
  - {shape: circle, center: [1.2, 0.95], radius: 0.13, material: pec}
sources: [{type: point, position: [0.6, 1.5], waveform: {type: gaussian, frequency: 0.6, bandwidth: 0.8}}]
monitors:
  - {type: absorption, frequencies: [0.5, 0.7]}
  - {type: flux, min: [0.8, 0.6], max: [2.3, 1.8], frequencies: [0.5, 0.7]}
snapshots: none
time: {end: 80}
)";

void expect_balance(const Results& results, double tolerance) {
  for (std::size_t f = 0; f < 2; ++f)
    EXPECT_NEAR(results.table("absorption").at("total")[f] / results.table("flux").at("power")[f], -1,
                tolerance);
}

TEST_P(Absorption, IsThePowerThatABoxMisses) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    SCOPED_TRACE(polarization);
    expect_balance(run(lossy_bodies, {polarization}), 5e-4);
    for (const char* sides : {"boundary={x: pml, y: [pmc, pml]}", "boundary={x: pml, y: [pec, pml]}"}) {
      SCOPED_TRACE(sides);
      expect_balance(
          run(lossy_bodies, {polarization, sides, "grid.origin=[0, 1.2]", "monitors.1.min=[0.8, 1.2]"}),
          5e-4);
    }
  }
  expect_balance(run(lossy_bodies, {"polarization=te", "time.end=50", "boundary={x: pml, y: periodic}",
                                    "bloch=[0, 0.1]", "grid.origin=[0, 1.2]", "grid.size=[3, 0.8]",
                                    "monitors.1.min=[0.8, 1.2]", "monitors.1.max=[2.3, 2]"}),
                 5e-3);
}

TEST_P(Absorption, FollowsGradedLossesAndCrystals) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    expect_balance(run(lossy_bodies, {polarization, "materials.dye.lorentz.0.strength=0.3 * x * y",
                                      "materials.metal.conductivity=x^2"}),
                   5e-4);
  }
  expect_balance(run(lossy_bodies,
                     {"polarization=te", "materials.dye={epsilon: [4, 2.5, 3], angle: 30, conductivity: 1}"}),
                 5e-4);
}

TEST_P(Absorption, LeavesOutTheCurrentOfASourceOnAMetalsOutline) {
  // All that the current puts in, less what leaves, is absorbed.
  const Results results =
      run(lossy_bodies, {"polarization=te", "sources.0.component=ey", "sources.0.position=[2, 1.38]",
                         "monitors=[{type: absorption, frequencies: 0.6}, {type: phasor, position: [2, "
                         "1.38], field: ey, frequencies: 0.6},"
                         "{type: flux, min: [0.8, 0.6], max: [2.3, 1.8], frequencies: 0.6}]"});
  const Table field = results.table("phasor");
  const double work = -std::sqrt(field.at("intensity")[0]) * std::cos(field.at("phase")[0] * pi / 180) / 2;
  EXPECT_NEAR((results.table("absorption").at("total")[0] + results.table("flux").at("power")[0]) / work, 1,
              1e-3);
}

TEST_P(Absorption, OfASilverWireIsThatOfItsScatteringMonitor) {
  const Results results =
      run_example("metal_nanowire", {"spacing=2 nm", "snapshots=none",
                                     "monitors=[{type: scattering, wavelengths: [340 nm, 400 nm]}, {type: "
                                     "absorption, wavelengths: [340 nm, 400 nm]}]"});
  const double intensity = 1 / (2 * si_vacuum.permeability * si_vacuum.speed);
  for (std::size_t f = 0; f < 2; ++f)
    EXPECT_NEAR(results.table("absorption").at("total")[f] / intensity /
                    results.table("scattering").at("absorption")[f],
                1, 5e-3);
}

INSTANTIATE_ON_TUNED_DEVICES(Absorption);

TEST(AbsorptionKeys, AreChecked) {
  EXPECT_THAT(warnings_of(lossy_films, {"monitors.front.min=[0.5, 0]", "monitors.front.max=[1, 0.02]"}),
              HasSubstr("covers no lossy material"));
  EXPECT_THAT(errors_of(lossy_films, {"monitors.front.max=[1, 0.02]"}), HasSubstr("above and to the right"));
  EXPECT_THAT(
      errors_of(lossy_bodies, {"materials={total: {conductivity: 1}}", "background=total", "geometry=[]"}),
      HasSubstr("cannot name a column"));
  EXPECT_THAT(errors_of(lossy_bodies, {"monitors.0.relative_to=source"}),
              HasSubstr("a mode, a beam, or a plane-wave from a line"));
  EXPECT_THAT(errors_of(lossy_films, {"sources.0.amplitude=0"}), HasSubstr("amplitude is not 0"));
}

}  // namespace
}  // namespace stencilsim
