// Anisotropic materials.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using Crystals = CaseTest;

const std::string bulk_crystal = R"(model: fdtd
units: normalized
polarization: te
grid: {size: 3, spacing: 0.05, center: 0}
materials: {crystal: {epsilon: [2, 5, 3], angle: 30}}
background: crystal
sources: [{type: point, position: [0.03, 0.02], waveform: {type: gaussian, frequency: 0.5, bandwidth: 1}}]
monitors: [{type: probe, position: [0.8, -0.5]}]
snapshots: none
time: {end: 18}
)";

TEST_P(Crystals, CarryPlaneWavesOfTheirIndexEllipse) {
  const Overrides cell{"grid={size: 0.2, spacing: [0.02, 0.025], center: 0}", "boundary=periodic",
                       "bloch=[0.8, 0.6]", "time.end=40",
                       "monitors=[{type: resonances, position: [0.05, 0.01], band: [0.3, 0.8]}]"};
  const auto frequency_with = [&](const std::string& change) {
    Overrides all = cell;
    all.push_back(change);
    return run(bulk_crystal, all).table("resonances").at("frequency").at(0);
  };
  for (const double angle : {0.0, 30.0, -65.0}) {
    // D is normal to the wave vector.
    const double to_first_axis = std::atan2(0.6, 0.8) - angle * pi / 180;
    EXPECT_NEAR(
        frequency_with(fmt::format("materials.crystal.angle={}", angle)),
        std::sqrt(std::pow(std::sin(to_first_axis), 2) / 2 + std::pow(std::cos(to_first_axis), 2) / 5),
        1.5e-3)
        << angle;
  }
  EXPECT_NEAR(frequency_with("polarization=tm"), std::sqrt(1.0 / 3), 1e-3);
}

const std::string crystal_plate = R"(model: fdtd
units: normalized
polarization: te
grid: {size: [2.4, 0.02], spacing: 0.01}
boundary: {x: pml, y: periodic}
pml: {cells: 20}
bloch: [0, 0.3]
materials: {crystal: {epsilon: [2, 5, 3], angle: 30}}
geometry: [{shape: rectangle, min: [0.803, -inf], max: [1.527, inf], material: crystal}]
sources: [{type: plane-wave, from: [0.3, 0], to: [0.3, 0.02], direction: +x, waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.3}}]
monitors:
  - {name: in, type: port, from: [0.5, 0], to: [0.5, 0.02], frequencies: [0.7], relative_to: in}
  - {name: out, type: port, from: [2, 0], to: [2, 0.02], frequencies: [0.7], relative_to: in}
snapshots: none
time: {end: 80, decay: 1e-9}
)";

TEST_P(Crystals, AsAPlateTransmitWithTheirShearAndTheirLosses) {
  using exact::Complex;
  for (const double conductivity : {0.0, 0.5, 3.0}) {
    const Complex loss(0, conductivity / (2 * pi * 0.7));
    const Complex xx = 2.75 + loss;
    const double xy = -0.75 * std::sqrt(3.0);
    const Complex inverse_yy = xx / ((2.0 + loss) * (5.0 + loss));
    const double outside = 2 * pi * std::sqrt(0.49 - 0.09);
    const Complex inside = 2 * pi * std::sqrt((0.49 - 0.09 / xx) / inverse_yy);
    const Complex face = (outside - inside * inverse_yy) / (outside + inside * inverse_yy);
    const auto wave = [](Complex phase) { return std::exp(Complex(0, 1) * phase); };
    const Complex expected = (1.0 - face * face) / (1.0 - std::pow(face * wave(0.724 * inside), 2)) *
                             wave(0.724 * (inside - 2 * pi * 0.3 * xy / xx) + 0.776 * outside);
    const Table out =
        run(crystal_plate, {fmt::format("materials.crystal.conductivity={}", conductivity)}).table("out");
    const Complex found =
        std::polar(std::sqrt(out.at("forward").at(0)), out.at("forward_phase").at(0) * pi / 180);
    EXPECT_LT(std::abs(found / expected - 1.0), 0.01) << conductivity;
  }
}

TEST_P(Crystals, AlongTheGridTakeAPortThatGivesFresnelsPower) {
  const Results results = run(crystal_plate, {"materials.crystal.angle=90", "geometry.0.max=[inf, inf]"});
  const double ratio = std::sqrt((0.49 - 0.09 / 5) / 2 / (0.49 - 0.09));
  EXPECT_NEAR(results.table("out").at("forward").at(0), 4 * ratio / std::pow(1 + ratio, 2), 1e-3);
  EXPECT_LT(results.table("out").at("backward").at(0), 1e-6);
}

TEST_P(Crystals, OnPecReflectWithTheirPhaseThroughASmallCutCell) {
  const Table in = run(crystal_plate,
                       {"geometry=[{shape: rectangle, min: [0.803, -inf], max: [2, inf], material: crystal}, "
                        "{shape: rectangle, min: [1.5229, -inf], max: [inf, inf], material: pec}]"})
                       .table("in");
  const double outside = 2 * pi * std::sqrt(0.49 - 0.09);
  const double inside = 2 * pi * std::sqrt((0.49 - 0.09 / 2.75) / 0.275);
  const double phase =
      2 * (0.303 * outside + std::atan(0.275 * inside / outside * std::tan(0.7199 * inside)));
  EXPECT_NEAR(std::remainder(in.at("backward_phase").at(0) * pi / 180 - phase, 2 * pi), 0, 0.01);
}

TEST_P(Crystals, AsARodScatterAlikeHoweverTheWholeIsTurned) {
  const auto widths = [](double turn) {
    return run(bulk_crystal,
               {"background=vacuum", "grid={size: 2.2, spacing: 0.025, center: 0}",
                "time={end: 100, decay: 1e-6}", fmt::format("materials.crystal.angle={}", turn + 20),
                "geometry=[{shape: circle, center: [0.01, 0], radius: 0.5, material: crystal}]",
                fmt::format("sources=[{{type: plane-wave, min: [-0.65, -0.65], max: [0.65, 0.65], angle: {}, "
                            "waveform: {{type: gaussian, frequency: 0.5, bandwidth: 0.8}}}}]",
                            turn),
                "monitors=[{type: scattering, frequencies: [0.3, 0.5, 0.6]}]"})
        .table("scattering")
        .at("scattering");
  };
  const Column along_grid = widths(-20);
  EXPECT_LT(largest_difference(widths(25), along_grid), 0.01 * largest_magnitude(along_grid));
}

TEST_P(Crystals, ThatAreTurnedLeaveThroughTheAbsorber) {
  const Column far = run(bulk_crystal, {"grid.size=12"}).table("probe").at("hz");
  const Column near = run(bulk_crystal, {"time.end=600"}).table("probe").at("hz");
  EXPECT_LT(largest_difference(std::span(near).first(far.size()), far), 0.003 * largest_magnitude(far));
  EXPECT_LT(largest_magnitude(std::span(near).last(1000)), 1e-4 * largest_magnitude(far));
}

TEST_P(Crystals, ThatAreTurnedDoNotAmplifySlowWavesInAPeriod) {
  const Column trace =
      run(bulk_crystal,
          {"grid.size=[2.5, 1.1]", "boundary={x: pml, y: periodic}", "materials.rod={epsilon: 15}",
           "geometry=[{shape: circle, center: [0, 0], radius: 0.4, material: rod}]",
           ("sources.0={type: point, position: [0.23, 0.12], component: ex, waveform: {type: gaussian, "
            "frequency: 0.05}}"),
           "time={steps: 40000}"})
          .table("probe")
          .at("hz");
  EXPECT_LT(largest_magnitude(std::span(trace).last(1000)), 1e-4 * largest_magnitude(trace));
}

const Overrides crowded_crystals{
    "grid={size: 1.5, spacing: [0.05, 0.06], center: 0}",
    "boundary={x: periodic, y: [pec, pmc]}",
    ("materials={crystal: {epsilon: [1, 9, 1], angle: 40 + 90 * sin(5 * x * y)}, other: {index: [3, 1, 1], "
     "angle: 45}, metal: {drude: [{frequency: 3}]}}"),
    ("geometry=[{shape: ellipse, center: [0.7, 0.2], radii: [0.5, 0.2], angle: 25, material: other}, "
     "{shape: circle, center: [-0.2, 0.5], radius: 0.2, material: vacuum}, {shape: circle, center: [0.3, "
     "-0.4], radius: 0.17, material: pec}, "
     "{shape: circle, center: [-0.3, -0.3], radius: 0.2, material: metal}]"),
    "monitors.0.position=[0.1, 0.3]",
    "time.end=1000"};

TEST_P(Crystals, StayStableBesideWallsMetalAndEachOther) {
  const Column trace = run(bulk_crystal, crowded_crystals).table("probe").at("hz");
  const std::size_t quarter = trace.size() / 4;
  EXPECT_NEAR(largest_magnitude(std::span(trace).last(quarter)) /
                  largest_magnitude(std::span(trace).subspan(quarter, quarter)),
              1, 0.3);
}

TEST_P(Crystals, ThatAreTurnedConserveTheirEnergy) {
  const Overrides closed{"grid={size: 3, spacing: [0.025, 0.03], center: 0}", "boundary=periodic",
                         "monitors=[{type: energy, times: [5, 6, 7, 8]}]",
                         "sources.0.waveform={type: gaussian, frequency: 0.7, bandwidth: 2}", "time.end=8"};
  const Column energy = run(bulk_crystal, closed).table("energy").at("energy");
  for (const double later : energy) EXPECT_NEAR(later / energy.front(), 1, 0.005);
}

TEST_P(Crystals, AreTheSameOnTheReference) {
  Overrides all = crowded_crystals;
  all.insert(all.end(), {"boundary=pml", "pml.cells=5", "time.end=8"});
  EXPECT_EQ(run(bulk_crystal, all).table("probe").at("hz"),
            run_on_reference(bulk_crystal, all).table("probe").at("hz"));
}

TEST(CrystalErrors, NameWhatNeedsAnIsotropicMaterial) {
  const std::string pulse = "waveform: {type: ricker, frequency: 0.5}}]";
  for (const std::string& change :
       Overrides{"sources=[{type: plane-wave, min: [-0.5, -0.5], max: [0.5, 0.5], " + pulse,
                 "sources=[{type: beam, from: [0, -1], to: [0, 1], focus: [1, 0], waist: 1, " + pulse,
                 "sources=[{type: mode, from: [0, -1], to: [0, 1], direction: +x, " + pulse,
                 "monitors=[{type: port, from: [0.5, -1], to: [0.5, 1], frequencies: [0.5]}]",
                 "monitors=[{type: far-field, min: [-0.5, -0.5], max: [0.5, 0.5], frequencies: [0.5]}]",
                 "monitors=[{type: ldos, frequencies: [0.5]}]"}) {
    EXPECT_THAT(errors_of(bulk_crystal, {change}), HasSubstr("anisotropic")) << change;
    EXPECT_THAT(errors_of(bulk_crystal, {change, "polarization=tm"}), testing::Not(HasSubstr("anisotropic")))
        << change;
  }
  EXPECT_THAT(errors_of(bulk_crystal, {"materials.crystal.epsilon=2"}), HasSubstr("[XX, YY, ZZ]"));
  EXPECT_THAT(errors_of(bulk_crystal, {"materials.crystal.epsilon=[1, 11, 1]"}), HasSubstr("factor 10"));
  EXPECT_THAT(errors_of(bulk_crystal, {"materials.crystal={epsilon: [1, x, 1]}"}),
              HasSubstr("can be stable"));
}

INSTANTIATE_ON_TUNED_DEVICES(Crystals);

}  // namespace
}  // namespace stencilsim
