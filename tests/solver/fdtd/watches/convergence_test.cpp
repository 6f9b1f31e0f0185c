// `time.decay` and the warning of a spectrum that is cut short, judged by what the monitors report.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <regex>

#include "kernels/dispatch.hpp"
#include "solver/fdtd/watches/tail.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Convergence = CaseTest;

TEST(Tail, IsExactForOneDampedWaveOnTheFrequencyOrBesideIt) {
  for (const std::complex<double> factor :
       {std::polar(0.999, 0.0), std::polar(0.5, 0.3), std::polar(1.0, 2.0)}) {
    std::vector<std::complex<double>> sums(5);
    std::vector<fdtd::Reading> readings;
    for (int k = 0; k < 5; ++k) {
      sums[k] = 3.0 + std::pow(factor, k);
      readings.emplace_back(&sums[k], 1);
    }
    EXPECT_NEAR(fdtd::tail_after(readings), std::pow(std::abs(factor), 4), 1e-9);
    EXPECT_NEAR(fdtd::distance_to_limit(readings[0], std::span(readings).last<3>()), 1, 1e-9);
  }
}

/// A half-wave gap between two equal lossless mirrors, which passes all the power at its resonance.
const std::string cavity = R"(model: fdtd
units: normalized
params: {pairs: 3, cell: 1 / 48}
grid: {cells: [2 * (16 * pairs + 48), 1], spacing: cell, center: [0, 0]}
boundary: {x: pml, y: periodic}
materials: {dense: {index: 3}}
geometry:
  - {shape: rectangle, center: [14 * cell, 0], size: [4 * cell, inf], material: dense, repeat: {count: [pairs, 1], step: [16 * cell, 0]}}
  - {shape: rectangle, center: [-14 * cell, 0], size: [4 * cell, inf], material: dense, repeat: {count: [pairs, 1], step: [-16 * cell, 0]}}
sources:
  - type: plane-wave
    from: [-pairs / 3 - 0.6, -cell / 2]
    to: [-pairs / 3 - 0.6, cell / 2]
    direction: +x
    waveform: {type: gaussian, frequency: 1, bandwidth: 1}
monitors:
  - type: transmission
    input: {from: [-pairs / 3 - 0.4, -cell / 2], to: [-pairs / 3 - 0.4, cell / 2]}
    output: {from: [pairs / 3 + 0.5, -cell / 2], to: [pairs / 3 + 0.5, cell / 2]}
    frequencies: [1]
snapshots: none
checkpoint: none
time: {end: 1e5, decay: 1e-2}
)";

class SharpLine : public CaseTest {
 protected:
  struct Line {
    double frequency;
    double q;
  };

  static Line line_of(const std::string& polarization) {
    const Table modes = run(cavity, {polarization, "time={end: 150}",
                                     "monitors=[{type: resonances, position: [0.1, 0], band: [0.95, 1.05]}]"})
                            .table("resonances");
    return {modes.at("frequency").at(0), modes.at("q").at(0)};
  }

  /// The error that a warning names, in per cent.
  static double named_error(const Results& results) {
    std::smatch match;
    const std::string& warning = results.summary.warnings.at(0);
    return std::regex_search(warning, match, std::regex("about ([0-9.]+) %")) ? std::stod(match[1]) : NAN;
  }
};

TEST_P(SharpLine, GetsItsLorentzianHoweverLooseTheDecay) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const auto [center, q] = line_of(polarization);
    ASSERT_GT(q, 700);
    const Results results = run(cavity, {polarization, fmt::format("monitors.0.frequencies=[{}, {}, 1.1]",
                                                                   center, center * (1 + 0.5 / q))});
    const Column passed = results.table("transmission").at("transmission");
    EXPECT_NEAR(passed[0], 1, 0.01);
    EXPECT_NEAR(passed[1], 0.5, 0.01);
    EXPECT_NEAR(results.table("transmission").at("reflection")[1], 0.5, 0.01);
    EXPECT_LT(results.summary.counters.time, 8 * q / pi);
    EXPECT_THAT(results.summary.warnings, IsEmpty());
  }
}

TEST_P(SharpLine, IsSeenByEveryMonitorInFrequency) {
  const auto [center, q] = line_of("polarization=tm");
  const std::string line = "from: [1.5, -cell / 2], to: [1.5, cell / 2]";
  for (const std::string& monitor : {"type: flux, " + line, "type: port, " + line,
                                     std::string("type: field-map"), std::string("type: ldos")}) {
    const Results results =
        run(cavity, {fmt::format("monitors=[{{{}, frequencies: [{}]}}]", monitor, center), "time.decay=1e-3",
                     "sources=[{type: point, position: [0.1, 0], waveform: {type: ricker, frequency: 1}}]"});
    // The field falls as exp(−πt/Q), to 0.3 % of the whole at t = 5.8·Q/π.
    EXPECT_NEAR(results.summary.counters.time * pi / q, 6, 1.2) << monitor;
  }
}

TEST_P(SharpLine, ThatIsCutShortGetsAWarningWithItsError) {
  const auto [center, q] = line_of("polarization=tm");
  const std::string frequencies = fmt::format("monitors.0.frequencies=[0.9, {}]", center);
  const Results early = run(cavity, {frequencies, fmt::format("time={{end: {}}}", q)});
  EXPECT_THAT(early.summary.warnings,
              ElementsAre(AllOf(HasSubstr("'transmission'"), HasSubstr("Raise time.end"),
                                HasSubstr(fmt::format("{:.6g}", center)))));
  EXPECT_NEAR(named_error(early) / 100 / (1 - early.table("transmission").at("transmission")[1]), 1, 0.3);
  EXPECT_THAT(run(cavity, {frequencies, fmt::format("time={{end: {}}}", 2 * q)}).summary.warnings, IsEmpty());
}

TEST_P(SharpLine, ThatASineIsStillFillingGetsAWarning) {
  const auto [center, q] = line_of("polarization=te");
  const auto run_until = [&, frequency = center](double end) {
    return run(cavity,
               {"polarization=te", fmt::format("sources.0.waveform={{type: sine, frequency: {}}}", frequency),
                fmt::format("monitors.0.frequencies=[{}]", frequency), fmt::format("time={{end: {}}}", end)});
  };
  const Results early = run_until(1.3 * q);
  EXPECT_THAT(early.summary.warnings, ElementsAre(HasSubstr("not yet steady")));
  EXPECT_NEAR(named_error(early) / 100 / (1 - early.table("transmission").at("transmission")[0]), 1, 0.3);
  const Results late = run_until(3 * q);
  EXPECT_THAT(late.summary.warnings, IsEmpty());
  EXPECT_NEAR(late.table("transmission").at("transmission")[0], 1, 0.01);
}

INSTANTIATE_ON_TUNED_DEVICES(SharpLine);

/// The pulse passes the port at once. Its echo from the metal at the far end takes ten times its length.
const std::string delay_line = R"(model: fdtd
units: normalized
grid: {cells: [540, 1], spacing: 0.05}
boundary: {x: [pml, pec], y: periodic}
sources:
  - {type: plane-wave, from: [1, 0], to: [1, 0.05], direction: +x, waveform: {type: gaussian, frequency: 1, bandwidth: 2}}
monitors: [{type: port, from: [1.5, 0], to: [1.5, 0.05], frequencies: [1], relative_to: port}]
snapshots: none
checkpoint: none
time: {end: 500, decay: 1e-4}
)";

TEST_P(Convergence, WaitsForAnEchoThatIsStillOnItsWay) {
  const Results results = run(delay_line);
  EXPECT_NEAR(results.table("port").at("backward")[0], 1, 0.01);
  EXPECT_LT(results.summary.counters.time, 100);
  EXPECT_THAT(run(delay_line, {"time={end: 45}"}).summary.warnings, ElementsAre(HasSubstr("on its way")));
  EXPECT_THAT(run(delay_line, {"time={end: 62}"}).summary.warnings, IsEmpty());

  const std::string sine = "sources.0.waveform={type: sine, frequency: 1}";
  EXPECT_THAT(run(delay_line, {sine, "time={end: 45}"}).summary.warnings,
              ElementsAre(HasSubstr("on its way")));
  EXPECT_THAT(run(delay_line, {sine, "time={end: 120}"}).summary.warnings, IsEmpty());
}

TEST_P(Convergence, DoesNotWaitForAModeThatNoMonitorSees) {
  // A slab's guided waves never leave a periodic cell, and have no share in the order 0.
  const Overrides slab{"grid={cells: [100, 12], spacing: 0.05}",
                       "boundary.x=pml",
                       "materials={glass: {index: 2}}",
                       "geometry=[{shape: rectangle, min: [2, -inf], max: [2.5, inf], material: glass}]",
                       "sources=[{type: point, position: [2.2, 0.1]}]",
                       "sources.0.waveform={type: gaussian, frequency: 0.9, bandwidth: 0.6}",
                       "monitors=[{type: port, from: [4, 0], to: [4, 0.6], frequencies: [0.8]}]",
                       "time={end: 1000, decay: 1e-8}"};
  const Results results = run(delay_line, slab);
  EXPECT_LT(results.summary.counters.time, 300);
  EXPECT_THAT(results.summary.warnings, IsEmpty());

  // A probe does see the guided waves.
  Overrides probed = slab;
  probed.emplace_back("monitors=[{type: port, from: [4, 0], to: [4, 0.6], frequencies: [0.8]}, {type: probe, "
                      "position: [2.2, 0], count: 2}]");
  const Results whole = run(delay_line, probed);
  EXPECT_GE(whole.summary.counters.time, 1000);
  EXPECT_THAT(whole.summary.warnings, IsEmpty());
  EXPECT_NEAR(results.table("port").at("forward")[0] / whole.table("port").at("forward")[0], 1, 1e-4);
}

TEST_P(Convergence, IsNotSpoiltByTheFieldOfChargeThatAPulseLeaves) {
  const std::string dipole = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: 70, spacing: 0.05, center: [0, 0]}
sources: [{type: point, position: [0, 0.025], component: ey, waveform: {type: formula, value: exp(-4 * (t - 2)^2)}}]
monitors: [{type: ldos, frequencies: [0.5, 0.8]}]
snapshots: none
time: {end: 300, decay: 1e-6}
)";
  const Results results = run(dipole);
  EXPECT_THAT(results.table("ldos").at("purcell"), testing::Each(testing::DoubleNear(1, 0.01)));
  EXPECT_LT(results.summary.counters.time, 100);
  EXPECT_THAT(results.summary.warnings, IsEmpty());
}

INSTANTIATE_ON_TUNED_DEVICES(Convergence);

TEST(CrowdedBox, ShowsAHighQAndLeavesLosslessModesInfinite) {
  const std::string box = R"(model: fdtd
units: normalized
grid: {cells: [61, 60], spacing: 0.05}
boundary: pec
materials: {damp: {conductivity: 2e-5}}
background: damp
sources: [{type: point, position: [0.415, 0.33], waveform: {type: gaussian, frequency: 1, bandwidth: 1}}]
monitors: [{type: resonances, position: [1.15, 0.85], band: [0.6, 1.4]}]
snapshots: none
checkpoint: none
time: {end: 200}
)";
  const auto device = open_device(DeviceKind::cpu);
  const Table modes = run_on(*device, box).table("resonances");
  int measured = 0;
  for (std::size_t i = 0; i < modes.at("q").size(); ++i) {
    if (std::isinf(modes.at("q")[i])) continue;
    EXPECT_NEAR(modes.at("q")[i] * 2e-5 / (2 * pi * modes.at("frequency")[i]), 1, 0.15);
    ++measured;
  }
  EXPECT_GE(measured, 30);
  EXPECT_THAT(run_on(*device, box, {"background=vacuum"}).table("resonances").at("q"),
              testing::Each(HUGE_VAL));
}

}  // namespace
}  // namespace stencilsim
