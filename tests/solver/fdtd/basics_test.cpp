// Sources, walls, plain materials and the absorber, against exact solutions.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "solver/run/model.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using Waves = CaseTest;

double ricker(double time) {
  const double phase = std::pow(pi * (time - std::numbers::sqrt2), 2);
  return (1 - 2 * phase) * std::exp(-phase);
}

/// The largest error of a column against exact(time), over the largest exact value.
template <class Exact>
double error_of(const Table& table, const std::string& column, const Exact& exact) {
  Column expected;
  for (const double time : table.at("time")) expected.push_back(exact(time));
  return largest_difference(table.at(column), expected) / largest_magnitude(expected);
}

// A sheet current in a medium with n = 2 and Z = 0.75.
const std::string sheet = R"(model: fdtd
units: normalized
params: {h: 0.005}
grid: {size: [3, 0.04], spacing: [h, 0.01]}
boundary: {x: pml, y: periodic}
pml: {thickness: 0.3}
materials: {medium: {epsilon: 8 / 3, mu: 1.5}}
background: medium
sources: [{type: line, from: [1.001, 0], to: [1.001, 0.04], amplitude: 2, waveform: {type: ricker, frequency: 1}}]
monitors: [{type: probe, position: [1.801, 0.013], fields: [ez, hx, hy]}]
snapshots: none
time: {end: 9}
)";

TEST_P(Waves, LeaveACurrentSheetWithSecondOrderError) {
  const auto exact = [](double time) { return -0.75 * ricker(time - 1.6); };
  const Table fine = run(sheet).table("probe");
  EXPECT_LT(error_of(fine, "ez", exact), 4e-3);
  EXPECT_LT(error_of(fine, "hy", [&](double time) { return -exact(time) / 0.75; }), 4e-3);
  EXPECT_EQ(largest_magnitude(fine.at("hx")), 0);
  EXPECT_GT(error_of(run(sheet, {"h=0.02"}).table("probe"), "ez", exact) / error_of(fine, "ez", exact), 8);
}

TEST_P(Waves, LeaveAMagneticSheetAsItsDual) {
  const Table probe = run(sheet, {"sources.0.component=hy"}).table("probe");
  EXPECT_LT(error_of(probe, "hy", [](double time) { return -ricker(time - 1.6) / 0.75; }), 4e-3);
}

TEST_P(Waves, ReturnFromEachWallWithItsSign) {
  for (const auto& [wall, sign] : {std::pair{"pec", -1}, {"pmc", 1}}) {
    const Table probe =
        run(sheet, {std::string("boundary.x=[pml, ") + wall + "]", "grid.size=[2.2, 0.04]"}).table("probe");
    const auto exact = [&](double time) {
      return -0.75 * (ricker(time - 1.6) + sign * ricker(time - 1.6 - 4 * 0.399));
    };
    EXPECT_LT(error_of(probe, "ez", exact), 8e-3) << wall;
  }
}

TEST_P(Waves, PassAMatchedMagneticBlockWithoutAnEcho) {
  const Table probe =
      run(sheet, {"materials.slow={epsilon: 4, mu: 2.25}", "smoothing=false",
                  "geometry=[{shape: rectangle, min: [1.2012, -inf], max: [1.6012, inf], material: slow}]"})
          .table("probe");
  EXPECT_LT(error_of(probe, "ez", [](double time) { return -0.75 * ricker(time - 2); }), 0.02);
}

const std::string box = R"(model: fdtd
units: normalized
grid: {cells: [70, 45], spacing: [0.03, 0.04]}
boundary: {x: [pec, pmc], y: periodic}
precision: float64
materials: {filling: {}, rod: {epsilon: 5, mu: 2}}
background: filling
geometry:
  - {shape: circle, center: [1.3, 0.1], radius: 0.3, material: rod}
  - {shape: rectangle, center: [0.8, 1], size: [0.5, 0.1], angle: 30, material: pec}
sources: [{type: point, position: [2.09, 0.77], waveform: {type: gaussian, frequency: 1, bandwidth: 2}}]
monitors: [{type: energy, times: [6, 20, 60]}, {type: probe, position: [2.09, 0.77]}]
snapshots: {count: 3, fields: [ez, hx, hy]}
time: {end: 60}
)";

TEST_P(Waves, KeepTheEnergyThatTheCurrentGaveThem) {
  // A slanted corner would clip an edge, whose energy is held by a pole and not counted.
  const Results results = run(box, {"geometry.1.angle=0"});
  const Table probe = results.table("probe");
  const Column& time = probe.at("time");
  double work = 0;
  for (std::size_t n = 1; n < time.size(); ++n) {
    const double from_peak = (time[n] + time[n - 1]) / 2 - 2.5;
    const double current =
        from_peak < 2.5 ? std::sin(2 * pi * from_peak) * std::exp(-2 * from_peak * from_peak) : 0;
    work -= current * (probe.at("ez")[n] + probe.at("ez")[n - 1]) / 2 * time[1];
  }
  EXPECT_LT(largest_difference(results.table("energy").at("energy"), Column(3, work)), 1e-10 * work);
}

TEST_P(Waves, FadeAtTheRateOfTheConductivity) {
  const Column energy = run(box, {"geometry=none", "materials.filling={epsilon: 2, conductivity: 0.1}"})
                            .table("energy")
                            .at("energy");
  EXPECT_NEAR(std::log(energy[0] / energy[2]) / 54, 0.1 / 2, 5e-4);
}

TEST_P(Waves, StayBoundedInAVeryGoodConductor) {
  const Column energy =
      run(box, {"materials.rod={conductivity: 1e12}", "precision=float32"}).table("energy").at("energy");
  EXPECT_NEAR(energy[2] / energy[0], 1, 1e-3);
}

TEST_P(Waves, AreTheSameOnTheReference) {
  const Overrides open{"boundary={x: [pml, pmc], y: pml}", "materials.rod.conductivity=0.3", "time.end=6",
                       "monitors.0.times=[5]"};
  const Results tuned = run(box, open);
  const Results plain = run_on_reference(box, open);
  for (const char* field : {"ez", "hx", "hy"}) {
    EXPECT_LT(largest_difference(tuned.frame(field).values, plain.frame(field).values), 1e-300) << field;
  }
  EXPECT_LT(largest_difference(tuned.table("probe").at("ez"), plain.table("probe").at("ez")), 1e-300);
}

// Each side cuts through a body, and has a source on it.
const std::string crowded_walls = R"(model: fdtd
units: normalized
precision: float32
grid: {cells: [47, 37], spacing: 1}
pml: {cells: 6}
materials:
  glass: {epsilon: 6}
  water: {epsilon: 2, conductivity: 0.05, debye: [{strength: 3, time: 4}]}
geometry:
  - {shape: circle, center: [-2, 11], radius: 7.3, material: glass, repeat: {count: [2, 1], step: [51, 0]}}
  - {shape: circle, center: [13, -2], radius: 7.3, material: glass, repeat: {count: [1, 2], step: [0, 41]}}
  - {shape: circle, center: [-2, 28], radius: 6.3, material: water, repeat: {count: [2, 1], step: [51, 0]}}
  - {shape: circle, center: [33, -2], radius: 6.3, material: water, repeat: {count: [1, 2], step: [0, 41]}}
  - {shape: circle, center: [47, 0], radius: 3.4, material: pec}
sources:
  - {type: point, position: [0, 20], waveform: &pulse {type: ricker, frequency: 0.06}}
  - {type: point, position: [47, 21], waveform: *pulse}
  - {type: point, position: [23, 0], waveform: *pulse}
  - {type: point, position: [24, 37], waveform: *pulse}
  - {type: point, position: [22, 18], waveform: *pulse}
time: {steps: 200}
)";

TEST_P(Waves, AreTheSameOnTheReferenceThoughNothingIsSteppedBeyondWalls) {
  for (const std::string field : {"ez", "hx", "hy", "hz", "ex", "ey"}) {
    const bool is_tm = field == "ez" || field == "hx" || field == "hy";
    for (const char* boundary : {"pec", "pmc", "pml", "{x: periodic, y: [pmc, pec]}"}) {
      Overrides keys{is_tm ? "polarization=tm" : "polarization=te", std::string("boundary=") + boundary,
                     "snapshots={count: 2, fields: [" + field + "]}"};
      for (int i = 0; i < 4; ++i) keys.push_back("sources." + std::to_string(i) + ".component=" + field);
      const Column plain = run_on_reference(crowded_walls, keys).frame(field).values;
      ASSERT_GT(largest_magnitude(plain), 0);
      EXPECT_EQ(run_on(*open({.tiling = {50}}), crowded_walls, keys).frame(field).values, plain)
          << field << " with " << boundary;
    }
  }
}

TEST_P(Waves, LeaveThroughTheAbsorber) {
  const auto trace = [](const std::string& cells) {
    return run(box, {"grid={spacing: 0.05, center: [2, 1], cells: " + cells + "}", "boundary=pml",
                     "geometry=none", "time.end=10", "monitors=[{type: probe, position: [2.9, 1.9]}]"})
        .table("probe")
        .at("ez");
  };
  const Column far = trace("280");
  EXPECT_LT(largest_difference(trace("60"), far), 1e-4 * largest_magnitude(far));
}

TEST_P(Waves, FollowAHardSource) {
  const Table probe = run(box, {"sources.0={type: point, position: [0.91, 0.39], hard: true, amplitude: 3, "
                                "waveform: {type: ricker, frequency: 1, delay: 1}}",
                                "monitors.1.position=[0.9, 0.4]"})
                          .table("probe");
  EXPECT_LT(error_of(probe, "ez", [](double time) { return time < 1 ? 0 : 3 * ricker(time - 1); }), 1e-12);
}

TEST_P(Waves, ReportWhenAndWhereTheyOverflow) {
  EXPECT_THAT([] { run(sheet, {"sources.0.amplitude=1e300"}); },
              testing::ThrowsMessage<BlowUp>(testing::ContainsRegex("t = 0.*near x = (0.9|1)")));
}

TEST_P(Waves, FadeInTheLossyBlockOfThePointSourceExample) {
  const Results results =
      run_example("point_source", {"grid.cells=[560, 440]", "time.steps=600", "snapshots=none"});
  const auto amplitude = [&](const char* probe) {
    return largest_magnitude(std::span(results.table(probe).at("ez")).last(60));
  };
  // Over 100 um, at σ·Z/2 per metre.
  EXPECT_NEAR(std::log(amplitude("free") / amplitude("damped")), 100e-6 * 100 * 376.73 / 2, 0.05);
}

TEST_P(Waves, FollowTheGuideOfTheCrystalExampleOnlyInsideTheGap) {
  const auto confinement = [](const char* frequency) {
    const Results results = run_example("crystal_waveguide", {"resolution=12", frequency, "snapshots=none"});
    return largest_magnitude(results.table("guide").at("ez")) /
           largest_magnitude(results.table("crystal").at("ez"));
  };
  EXPECT_GT(confinement("frequency=0.35"), 20);
  EXPECT_LT(confinement("frequency=0.2"), 5);
}

TEST(WaveErrors, NameTheCause) {
  EXPECT_THAT(errors_of(box, {"time.step=0.0241"}),
              HasSubstr("the limit for this grid and these materials is 0.024"));
  EXPECT_THAT(errors_of(box, {"background=filing"}), HasSubstr("did you mean 'filling'"));
  EXPECT_THAT(errors_of(box, {"boundary.x=[periodic, pec]"}), HasSubstr("both sides"));
  EXPECT_THAT(errors_of(box, {"boundary=pml", "pml.cells=23"}), HasSubstr("no room along y"));
}

INSTANTIATE_ON_TUNED_DEVICES(Waves);

}  // namespace
}  // namespace stencilsim
