// Plane waves, modes, own waveforms, the monitors in frequency, and the warnings.
#include <gmock/gmock.h>

#include "solver/fdtd/monitors/matrix_pencil.hpp"
#include "solver/fdtd/monitors/resonance_fit.hpp"
#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using Spectra = CaseTest;

const std::string open_space = R"(model: fdtd
units: normalized
grid: {size: [4, 3.6], spacing: [0.04, 0.03], center: [0, 0]}
materials: {host: {epsilon: 1.5, mu: 1.2}}
background: host
sources: [{type: point, position: [0.01, 0.02], amplitude: 2, waveform: {type: gaussian, frequency: 0.5, bandwidth: 1}}]
monitors: [{type: flux, min: [-0.51, -0.7], max: [0.9, 0.44], frequencies: [0.4, 0.6]}]
snapshots: none
time: {end: 25}
)";

TEST_P(Spectra, OfALineCurrentCarryItsExactPower) {
  const Results results = run(open_space);
  EXPECT_NEAR(results.table("flux").at("power").at(1) / (2 * pi * 0.6 * 1.2 * 4 / 8), 1, 5e-3);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  EXPECT_NEAR(
      run(open_space, {"polarization=te"}).table("flux").at("power").at(1) / (2 * pi * 0.6 * 1.5 * 4 / 8), 1,
      5e-3);
}

TEST_P(Spectra, OfASineAreItsSteadyState) {
  const Overrides steady{"sources.0.waveform={type: sine, frequency: 0.5}", "monitors.0.frequencies=0.5",
                         "time.end=41"};
  EXPECT_NEAR(run(open_space, steady).table("flux").at("power").at(0) / (2 * pi * 0.5 * 1.2 * 4 / 8), 1,
              5e-3);
}

TEST_P(Spectra, MapTheHankelPhasors) {
  const Results results = run(
      open_space,
      {"monitors=[{name: map, type: field-map, min: [0.8, 0.6], max: [1.2, 0.9], frequencies: [0.3, 0.5]}]"});
  const double distance =
      std::hypot(results.dataset("map.h5", "x").back() - 0.01, results.dataset("map.h5", "y").back() - 0.02);
  const exact::Complex found(results.dataset("map.h5", "ez_re").back(),
                             results.dataset("map.h5", "ez_im").back());
  EXPECT_LT(std::abs(found / (-2 * pi * 1.2 / 4 * exact::hankel(0, pi * std::sqrt(1.8) * distance)) - 1.0),
            5e-3);
}

TEST_P(Spectra, OfAnEmptyPlaneWaveBoxHoldTheWaveAndLeakLittle) {
  for (const bool is_tm : {true, false}) {
    for (const double angle : {90.0, 200.0}) {
      const Results results =
          run(open_space, {is_tm ? "polarization=tm" : "polarization=te",
                           "sources=[{type: plane-wave, min: [-1, -0.8], max: [1.01, 0.9], amplitude: 2, "
                           "waveform: {type: ricker, frequency: 0.3}, angle: " +
                               std::to_string(angle) + "}]",
                           "monitors=[{name: in, type: probe, position: [0.3, 0.1]}, {name: out, type: "
                           "probe, position: [-1.3, 1.1]}]"});
      const Table inside = results.table("in");
      const double distance =
          angle == 90 ? 0.9 : -0.71 * std::cos(angle * pi / 180) - 0.8 * std::sin(angle * pi / 180);
      Column expected;
      for (const double time : inside.at("time")) {
        const double phase =
            std::pow(pi * (0.3 * (time - distance * std::sqrt(1.8)) - std::numbers::sqrt2), 2);
        expected.push_back((is_tm ? 2 : 2 * std::sqrt(1.5 / 1.2)) * (1 - 2 * phase) * std::exp(-phase));
      }
      const char* field = is_tm ? "ez" : "hz";
      EXPECT_LT(largest_difference(inside.at(field), expected), 8e-3) << field << angle;
      EXPECT_LT(largest_magnitude(results.table("out").at(field)), 2e-5) << field << angle;
    }
  }
}

TEST_P(Spectra, OfAModeCarryItsPowerOneWay) {
  const std::string monitors =
      "monitors=[{name: ahead, type: flux, from: [-1.5, -1], to: [1.5, -1], frequencies: 0.5},"
      "          {name: behind, type: flux, from: [-1.5, 1.2], to: [1.5, 1.2], frequencies: 0.5}]";
  const std::string source =
      "sources=[{type: mode, from: [-1.5, 0.8], to: [1.5, 0.8], direction: -y, order: 1, amplitude: "
      "3, waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.3}}]";
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Results results = run(
        open_space, {polarization, "background=vacuum", "materials.host={epsilon: 9}", "time.end=60",
                     "geometry=[{shape: rectangle, center: [0.013, 0], size: [0.7, inf], material: host}]",
                     source, monitors});
    EXPECT_NEAR(results.table("ahead").at("power").at(0), -9, 0.01) << polarization;
    EXPECT_NEAR(results.table("behind").at("power").at(0), 0, 1e-3) << polarization;
  }
}

TEST_P(Spectra, OfAPlasmonInASlotCarryItsPower) {
  const std::string source = "sources=[{type: mode, from: [-0.6, -0.4], to: [-0.6, 0.4], direction: +x, "
                             "waveform: {type: gaussian, frequency: 0.6}}]";
  const Results results =
      run(open_space, {"polarization=te", "grid={size: [2.4, 1.2], spacing: 0.02, center: 0}", source,
                       "materials.host={drude: [{frequency: 3}]}", "time.end=40",
                       "geometry=[{shape: rectangle, center: [0, 0], size: [inf, 0.21], material: vacuum}]",
                       "monitors=[{type: flux, from: [0.5, -0.4], to: [0.5, 0.4], frequencies: 0.6}]"});
  EXPECT_NEAR(results.table("flux").at("power").at(0), 1, 5e-3);
}

TEST_P(Spectra, ListTheModesOfAClosedBoxWithoutDamping) {
  const Table table =
      run(open_space, {"boundary=pec", "time.end=400",
                       "monitors=[{type: resonances, position: [0.7, 0.4], band: [0.1, 0.25]}]",
                       "sources.0.position=[0.5, -0.6]"})
          .table("resonances");
  const auto mode = [](int m, int n) {
    return testing::DoubleNear(std::hypot(m / 4.0, n / 3.6) / 2 / std::sqrt(1.8), 5e-5);
  };
  EXPECT_THAT(table.at("frequency"), testing::ElementsAre(mode(1, 1), mode(2, 1), mode(1, 2)));
  EXPECT_THAT(table.at("q"), testing::Each(HUGE_VAL));
}

TEST_P(Spectra, DoNotTakeTheBeatsOfACrowdedClosedBoxForDamping) {
  const Table table =
      run(open_space, {"boundary=pec", "time.end=200", "sources.0.position=[0.5, -0.6]",
                       "monitors=[{type: resonances, position: [0.7, 0.4], band: [0.5, 1.5]}]"})
          .table("resonances");
  EXPECT_GT(table.at("q").size(), 30);
  EXPECT_THAT(table.at("q"), testing::Each(HUGE_VAL));
}

TEST_P(Spectra, EndByDecayAlthoughChargeStaysBehind) {
  const Results results = run(
      open_space, {"polarization=te", "sources.0.component=ex", "time={end: 300, decay: 1e-7}",
                   "snapshots={count: 2}", "sources.0.waveform={type: formula, value: exp(-4 * (t - 2)^2)}"});
  EXPECT_LT(results.summary.counters.time, 100);
  EXPECT_EQ(results.frame("hz").time, results.summary.counters.time);
}

TEST_P(Spectra, WarnWhenTheyAreCutShort) {
  EXPECT_THAT(run(open_space, {"boundary=pec"}).summary.warnings,
              testing::ElementsAre(HasSubstr("still ringing")));
  EXPECT_THAT(run(open_space, {"time.end=6"}).summary.warnings,
              testing::ElementsAre(HasSubstr("a source is still on")));
}

/// A hard source that plays a file, and a probe on it.
Overrides probed_samples(const std::string& file, const std::string& delay, const std::string& times) {
  return {"sources.0={type: point, position: [0, 0], hard: true, waveform: {type: samples, delay: " + delay +
              ", file: " + file + "}}",
          "monitors=[{type: probe, position: [0, 0], times: " + times + "}]", "time={end: 4, step: 0.02}"};
}

TEST_P(Spectra, FollowAWaveformFromAFile) {
  const Scratch scratch;
  const std::string file = scratch.write("w.csv", "Pulse\r\nE (mV/m);time\r\n0;0\r\n3000;1,5\r\n0;2\r\n");
  const Overrides hard = probed_samples(file, "1", "[0.5, 2, 2.8, 4]");
  EXPECT_LT(largest_difference(run(open_space, hard).table("probe").at("ez"), Column{0, 2, 1.2, 0}), 1e-6);
}

TEST_P(Spectra, FollowSamplesFromBeforeTheirTrigger) {
  const Scratch scratch;
  const std::string file = scratch.write("w.csv", "time,value\n-1,0\n-0.5,3\n1,0\n");
  const Overrides hard = probed_samples(file, "2", "[0.5, 1.2, 2, 4]");
  EXPECT_LT(largest_difference(run(open_space, hard).table("probe").at("ez"), Column{0, 1.2, 2, 0}), 1e-6);
}

INSTANTIATE_ON_TUNED_DEVICES(Spectra);

TEST(WaveWarnings, TellOfSamplesAtNegativeTimes) {
  const Scratch scratch;
  const auto warnings_with = [&](const char* rows) {
    const std::string file = scratch.write("w.csv", rows);
    return warnings_of(open_space, {"sources.0.waveform={type: samples, delay: 2, file: " + file + "}"});
  };
  EXPECT_THAT(warnings_with("-4,0\n-3,1\n1,-1\n2,0\n"), HasSubstr("before the run begins"));
  EXPECT_THAT(warnings_with("-3,0.01\n-2,0\n-1,1\n2,0\n"), testing::Not(HasSubstr("before the run")));
}

TEST(WaveWarnings, SaveFromAWrongAnswer) {
  EXPECT_EQ(warnings_of(open_space), "");
  EXPECT_THAT(warnings_of(open_space, {"materials.host.epsilon=40"}),
              HasSubstr("cells per wavelength in 'host'"));
  EXPECT_THAT(warnings_of(open_space, {"sources.0.position=[1.9, 0]"}),
              HasSubstr("sources.0 lies in the absorber"));
  EXPECT_THAT(warnings_of(open_space, {"monitors.0.max=[1.8, 0.44]"}),
              HasSubstr("monitors.0 lies in the absorber"));
  EXPECT_THAT(
      warnings_of(open_space, {"geometry=[{shape: circle, center: [0, 0], radius: 0.2, material: pec}]"}),
      HasSubstr("in metal"));
  EXPECT_THAT(warnings_of(open_space, {"monitors.0.frequencies=[0.5, 1.4]"}),
              HasSubstr("1.4, which sources.0 hardly excites"));
}

TEST(MatrixPencil, FindsFewOrManyWavesOfVeryDifferentStrengths) {
  for (const int count : {1, 6, 150}) {
    const auto frequency_of = [&](int k) {
      return std::complex(0.9 * (k + 0.3) / count - 0.45, 1e-5 * (k % 7));
    };
    std::vector<std::complex<double>> samples(600);
    for (int k = 0; k < count; ++k) {
      for (int n = 0; n < std::ssize(samples); ++n)
        samples[n] +=
            std::pow(0.1, k % 6) * std::exp(std::complex(0.0, 2 * std::numbers::pi * n) * frequency_of(k));
    }
    std::vector<std::complex<double>> found = fdtd::find_frequencies(samples, 1e-10);
    ASSERT_EQ(found.size(), count);
    std::ranges::sort(found, {}, [](std::complex<double> frequency) { return frequency.real(); });
    for (int k = 0; k < count; ++k)
      EXPECT_LT(std::abs(found[k] - frequency_of(k)), 1e-8) << k << " of " << count;
  }
  EXPECT_TRUE(fdtd::find_frequencies(std::vector<std::complex<double>>(600), 1e-10).empty());
}

TEST(ResonanceFit, SeparatesCloseDampedWaves) {
  fdtd::ResonanceFit fit({0.004, 0.006}, 30'000, 1e-10);
  for (int n = 0; n < 30'000; ++n) {
    const auto wave = [&](double f, double q) {
      return std::exp(-pi * f * n / q) * std::cos(2 * pi * f * n + 1);
    };
    fit.add(3 * wave(0.005, 40) + 0.02 * wave(0.00501, 2e4) + 50 * wave(0.02, 1e3));
  }
  const std::vector<fdtd::Resonance> found = fit.resonances();
  ASSERT_EQ(found.size(), 2);
  EXPECT_NEAR(found[0].amplitude, 3, 1e-4);
  EXPECT_NEAR(found[0].q, 40, 1e-3);
  EXPECT_NEAR(found[1].frequency, 0.00501, 1e-10);
  EXPECT_NEAR(found[1].q, 2e4, 10);
}

}  // namespace
}  // namespace stencilsim
