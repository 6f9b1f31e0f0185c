// The Kerr effect.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::IsEmpty;
using KerrEffect = CaseTest;

/// Currents that fill a periodic cell leave a static D behind.
const std::string charged_cell = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: [1, 1], spacing: [1, 0.8]}
boundary: periodic
materials: {glass: {epsilon: 2}}
background: glass
sources:
  - {type: point, component: ex, position: [0.5, 0], waveform: &w {type: formula, value: (t < 4) * t * (4 - t) / 10}}
  - {type: point, component: ey, position: [0, 0.4], amplitude: -0.6, waveform: *w}
monitors: [{type: probe, position: [0.5, 0.4], fields: [ex, ey]}]
snapshots: none
precision: float64
time: {end: 8, step: 0.25}
)";

TEST_P(KerrEffect, GivesTheEOfADOfAnyStrengthAndDirection) {
  const Table linear = run(charged_cell).table("probe");
  for (const double chi3 : {1e-3, -0.25, 30.0}) {
    const Table table = run(charged_cell, {fmt::format("materials.glass.chi3={}", chi3)}).table("probe");
    const double squared = std::pow(table.at("ex").back(), 2) + std::pow(table.at("ey").back(), 2);
    for (const char* field : {"ex", "ey"})
      EXPECT_NEAR(table.at(field).back() * (1 + chi3 / 2 * squared) / linear.at(field).back(), 1, 1e-6)
          << chi3;
  }
}

TEST_P(KerrEffect, EndsARunThatIsFarTooStrong) {
  EXPECT_THAT([] { run(charged_cell, {"materials.glass.chi3=1e9"}); },
              testing::ThrowsMessage<std::exception>(HasSubstr("lower chi3")));
  EXPECT_THAT([] { run(charged_cell, {"materials.glass.chi3=-5"}); },
              testing::ThrowsMessage<std::exception>(HasSubstr("negative chi3 of 'glass'")));
}

TEST_P(KerrEffect, TakesTheFieldWithinAFilmThatDCrosses) {
  const auto energy = [&](double epsilon, double chi3) {
    return run(charged_cell,
               {"grid={size: [1, 0.1], spacing: 0.1}", "background=vacuum", "time.step=0.02",
                "geometry=[{shape: rectangle, min: [0.33, -inf], max: [0.57, inf], material: glass}]",
                fmt::format("materials.glass={{epsilon: {}, chi3: {}}}", epsilon, chi3),
                "monitors=[{type: energy}]",
                "sources=[{type: line, component: ex, from: [0, 0], to: [1, 0], amplitude: 0.1}]",
                "sources.0.waveform={type: formula, value: (t < 4) * t * (4 - t) / 10}"})
        .table("energy")
        .at("energy")
        .back();
  };
  // At a given D the energy changes by −χ·E⁴/4 within the film.
  for (const double epsilon : {6, 25}) {
    const double inside = 32.0 / 30 / epsilon;
    EXPECT_NEAR((energy(epsilon, 0.1) - energy(epsilon, 0)) / (-0.1 * std::pow(inside, 4) / 4 * 0.24 * 0.1),
                1, 5e-3)
        << epsilon;
  }
}

const std::string kerr_slab = R"(model: fdtd
units: normalized
params: {spacing: 0.02}
grid: {size: [3.6, spacing], spacing: spacing}
boundary: {x: pml, y: periodic}
pml: {thickness: 0.4}
materials: {host: {index: 1.5}, slab: {index: 1.5, chi3: 1e-7}}
background: host
geometry: [{shape: rectangle, min: [1.007, -inf], max: [2.507, inf], material: slab}]
sources: [{type: plane-wave, from: [0.6, 0], to: [0.6, spacing], direction: +x, amplitude: 2, waveform: {type: sine, frequency: 0.5, ramp: 4}}]
monitors: [{type: flux, from: [3, 0], to: [3, spacing], frequencies: [0.5, 1.5], relative_to: source}]
snapshots: none
time: {end: 120}
)";

TEST_P(KerrEffect, MakesAFaintThirdHarmonicAtSecondOrder) {
  const double exact = std::pow(2 * pi * 1.5 * 1.5 * 1e-7 * 4 / (8 * 1.5), 2);
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const auto error = [&](const char* spacing) {
      const Results results = run(kerr_slab, {polarization, spacing, "materials.slab.chi3=1e-5"});
      EXPECT_THAT(results.summary.warnings, IsEmpty());
      return std::abs(results.table("flux").at("power").at(1) / (1e4 * exact) - 1);
    };
    const double fine = error("spacing=0.01");
    EXPECT_LT(fine, 4e-3);
    EXPECT_GT(error("spacing=0.02"), 3 * fine);
  }
  EXPECT_NEAR(run(kerr_slab).table("flux").at("power").at(1) / exact, 1, 0.03);
}

TEST_P(KerrEffect, KeepsThePumpOutOfAHarmonicFarBelowIt) {
  const auto power = [&](const char* chi3) {
    return run(kerr_slab, {chi3, "time.end=121.3"}).table("flux").at("power").at(1);
  };
  EXPECT_NEAR(power("materials.slab.chi3=1e-9") / power("materials.slab.chi3=1e-5"), 1e-8, 2e-10);
}

/// At normal incidence the polarizations are the same, but only TE splits the nodes at such a film.
TEST_P(KerrEffect, OfADenseOrMetalFilmIsTheSameInTeAsInTm) {
  for (const char* film : {"materials.slab={index: 5, chi3: 1e-3}",
                           "materials.slab={drude: [{frequency: 2, damping: 0.1}], chi3: 1e-3}"}) {
    for (const char* far_face : {"geometry.0.max.0=1.011", "geometry.0.max.0=1.045"}) {
      const auto power = [&](const char* polarization) {
        return run(kerr_slab, {film, far_face, polarization, "background=vacuum", "time.end=60"})
            .table("flux")
            .at("power")
            .at(1);
      };
      EXPECT_NEAR(power("polarization=te") / power("polarization=tm"), 1, 0.01) << film << far_face;
    }
  }
}

TEST_P(KerrEffect, MixesTwoSines) {
  const Results results =
      run(kerr_slab, {"materials.slab.chi3=1e-4", "monitors.0.frequencies=[0.25, 0.75]",
                      "sources.1={type: plane-wave, from: [0.6, 0], to: [0.6, spacing], direction: +x, "
                      "waveform: {type: sine, frequency: 0.75, ramp: 6}}"});
  const Column power = results.table("flux").at("power");
  EXPECT_NEAR(power.at(0) / std::pow(2 * pi * 0.25 * 1.5 * 3 * 1e-4 * 2 / (8 * 1.5), 2), 1, 0.03);
  EXPECT_NEAR(power.at(1), 0.25, 2e-3);
  EXPECT_THAT(results.summary.warnings, IsEmpty());
}

const std::string kerr_cavity = R"(model: fdtd
units: normalized
grid: {size: [2, 1.6], spacing: 0.04}
boundary: {x: pec, y: pmc}
materials: {rod: {epsilon: 4, chi3: 0.05}}
geometry: [{shape: circle, center: [0.9, 0.3], radius: 0.62, material: rod}]
sources: [{type: point, position: [1.7, 1.2], waveform: {type: gaussian, frequency: 0.3, bandwidth: 0.2}}]
monitors: [{type: energy, every: 100}, {type: probe, position: [0.8, 0.5], every: 1}]
snapshots: none
time: {end: 500}
)";

TEST_P(KerrEffect, KeepsTheEnergyOfACavity) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Results results = run(kerr_cavity, {polarization});
    const Column energy = results.table("energy").at("energy");
    const double linear =
        run(kerr_cavity, {polarization, "materials.rod.chi3=0"}).table("energy").at("energy").back();
    EXPECT_GT(std::abs(energy.back() / linear - 1), 2e-3);
    for (std::size_t i = 2; i < energy.size(); ++i)
      EXPECT_NEAR(energy[i] / energy[1], 1, 3e-5) << polarization;
  }
}

TEST_P(KerrEffect, HasTheReferencesBitsBesidePolesMetalAndTheAbsorber) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    for (const char* precision : {"precision=float32", "precision=float64"}) {
      const Overrides mixed{polarization,
                            precision,
                            "boundary={x: pml, y: pmc}",
                            "grid.size=[4, 2]",
                            "time.end=10",
                            "sources.0.waveform.bandwidth=1",
                            "materials.metal={drude: [{frequency: 2, damping: 0.1}], chi3: -0.001}",
                            "geometry.1={shape: circle, center: [1.5, 0.5], radius: 0.3, material: metal}"};
      EXPECT_EQ(run(kerr_cavity, mixed).table("probe"), run_on_reference(kerr_cavity, mixed).table("probe"));
    }
  }
}

TEST_P(KerrEffect, OfTheExampleFollowsTheMakerFringe) {
  const Results results = run_example("third_harmonic");
  const Column power = results.table("harmonic").at("power");
  EXPECT_NEAR(power.at(0), 1, 1e-3);
  EXPECT_NEAR(power.at(1) / exact::third_harmonic_share(), 1, 0.02);
  EXPECT_THAT(results.summary.warnings, IsEmpty());
}

INSTANTIATE_ON_TUNED_DEVICES(KerrEffect);

TEST(KerrLimits, RefuseWhatRestsOnSuperposition) {
  const std::string port =
      "{name: in, type: port, from: [3, 0], to: [3, spacing], frequencies: [1.5], relative_to: in}";
  for (const Overrides& change : std::vector<Overrides>{
           {"bloch=[0, 0.1]"},
           {"sources.0={type: plane-wave, from: [0.6, 0], to: [0.6, spacing], angle: 20, waveform: {type: "
            "sine, frequency: 0.5}}"},
           {"monitors.0={type: transmission, input: {from: [0.8, 0], to: [0.8, spacing]}, output: {from: [3, "
            "0], to: [3, spacing]}, frequencies: [0.5]}"},
           {"monitors.0=" + port},
           {"grid.size=3.6", "boundary=pml",
            "sources.0={type: plane-wave, min: [0.8, 1], max: [2.8, 2], angle: 0, waveform: {type: sine, "
            "frequency: 0.5}}"},
           {"polarization=te", "materials.slab={epsilon: [2, 3, 2], angle: 30, chi3: 1}"},
           {"design={min: [2.6, 0], max: [2.8, spacing], materials: [host, vacuum], maximize: flux.power}"}})
    EXPECT_THAT(errors_of(kerr_slab, change), HasSubstr("chi3")) << change.back();
}

TEST(KerrLimits, WarnOfAFrequencyThatHasNoClearHarmonic) {
  EXPECT_THAT(warnings_of(kerr_slab, {"time.end=20"}), HasSubstr("raise time.end to 24.1"));
  EXPECT_THAT(warnings_of(kerr_slab, {"monitors.0.frequencies=[1.51]"}), HasSubstr("has to be exact"));
  EXPECT_THAT(warnings_of(kerr_slab, {"sources.0.waveform={type: gaussian, frequency: 0.5, bandwidth: 0.1}"}),
              HasSubstr("give the source a sine"));
}

}  // namespace
}  // namespace stencilsim
