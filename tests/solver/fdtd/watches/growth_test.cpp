// The watch for growth: on made-up histories of the energy, and on right runs that it must leave alone.
#include "solver/fdtd/watches/growth.hpp"

#include <gmock/gmock.h>

#include "solver/fdtd/stepping/diagnosis.hpp"
#include "solver/fdtd/stepping/wave_model.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using fdtd::GrowthWatch;
using testing::HasSubstr;
using History = std::function<double(double step)>;

const GrowthWatch::Drive one_pulse{{1}, {false}};
const GrowthWatch::Drive pulse_among_poles{{1}, {false}, 0, true};
const GrowthWatch::Drive one_sine{{1}, {true}, 100};

double short_pulse(double step) { return step < 100 ? 1 : 0; }
double always_on(double /*step*/) { return 1; }

/// The step at which the watch stops a run with this signal and energy; infinite if it does not.
double stop_of(const GrowthWatch::Drive& drive, const History& signal, const History& energy,
               std::int64_t steps = 400'000) {
  GrowthWatch watch(drive);
  for (std::int64_t step = 0; step < steps;) {
    const std::int64_t look = std::min(GrowthWatch::next_look(step), steps);
    Column signals;
    while (step < look) signals.push_back(signal(static_cast<double>(++step)));
    watch.add_signals(signals);
    const auto now = static_cast<double>(step);
    const rules::Energy seen{energy(now), 0.1 * energy(now)};
    if (watch.is_unexplained(step, seen)) return now;
    watch.remember(step, seen);
  }
  return HUGE_VAL;
}

TEST(GrowthWatch, StopsASlowGrowthLongBeforeItReachesTheEarlierPeak) {
  // At step 138,000 the energy would be back at the peak.
  const History energy = [](double step) { return std::exp(-step / 300) + 1e-6 * std::exp(1e-4 * step); };
  EXPECT_LT(stop_of(one_pulse, short_pulse, energy), 25'000);
  EXPECT_LT(stop_of(pulse_among_poles, short_pulse, energy), 60'000);
}

TEST(GrowthWatch, SeesGrowthAtTheEndOfARun) {
  const History energy = [](double step) { return 1e-3 * std::exp(1e-4 * step); };
  EXPECT_EQ(stop_of(one_pulse, short_pulse, energy, 16'200), 16'200);
}

TEST(GrowthWatch, StopsGrowthWhileASourceIsOn) {
  const History energy = [](double step) { return 1e3 + std::exp(1e-4 * step); };
  EXPECT_LT(stop_of(one_sine, always_on, energy), 140'000);
  // Only the size is known of a waveform that may do anything.
  EXPECT_LT(stop_of(one_pulse, always_on, energy), 350'000);
}

TEST(GrowthWatch, LetsASinePumpALosslessResonanceOrBeatWithIt) {
  EXPECT_EQ(stop_of(one_sine, always_on, [](double step) { return step * step / 4; }), HUGE_VAL);
  for (double period = 3000; period < 1e6; period *= 1.9) {
    const History beat = [=](double step) {
      return std::pow(period / 7 * std::sin(3.14 * step / period), 2);
    };
    EXPECT_EQ(stop_of(one_sine, always_on, beat), HUGE_VAL) << period;
  }
}

TEST(GrowthWatch, LetsEnergyComeBackFromPoles) {
  for (double period = 3000; period < 1e6; period *= 1.9) {
    const History exchange = [=](double step) { return std::pow(std::cos(3.14 * step / period), 2); };
    EXPECT_EQ(stop_of(pulse_among_poles, short_pulse, exchange), HUGE_VAL) << period;
  }
}

TEST(GrowthWatch, LetsALatePulseBringNewEnergy) {
  const History twice = [](double step) {
    return 1e-3 * short_pulse(step) + short_pulse(std::abs(step - 1e5));
  };
  EXPECT_EQ(stop_of(one_pulse, twice, [](double step) { return step < 1e5 ? 1e-4 : 1e3; }), HUGE_VAL);
}

using RightRuns = CaseTest;

/// The sine has the grid's own frequency of the lowest mode.
const std::string metal_box = R"(model: fdtd
units: normalized
grid: {cells: 10, spacing: 0.1}
boundary: pec
materials: {plasma: {lorentz: [{strength: 1e-3, frequency: 0.706}]}}
sources: [{type: point, position: [0.4, 0.5], waveform: {type: sine, frequency: 0.70705}}]
monitors: [{type: energy, count: 5}]
snapshots: none
checkpoint: none
time: {steps: 20000}
)";

TEST_P(RightRuns, MayGainEnergyFromTheirSources) {
  const Column pumped = run(metal_box).table("energy").at("energy");
  EXPECT_NEAR(pumped[4] / pumped[2], 4, 0.2);
  for (const Overrides& overrides :
       {Overrides{"sources.0.waveform.ramp=900"}, Overrides{"sources.0.waveform.delay=1000"},
        Overrides{"sources.0.hard=true", "polarization=te"},
        Overrides{"sources.0.waveform={type: formula, value: sin(4.4425 * t) * exp(t / 50)}"},
        Overrides{"sources.0.waveform={type: gaussian, frequency: 0.7}", "background=plasma"}}) {
    EXPECT_EQ(run(metal_box, overrides).summary.status, "finished") << overrides[0];
  }
}

TEST_P(RightRuns, AreToldWhenTheirFieldIsTooLargeForThePrecision) {
  EXPECT_THAT([] { run(metal_box, {"sources.0.amplitude=1e37"}); },
              testing::ThrowsMessage<BlowUp>(HasSubstr("too large for this precision")));
}

INSTANTIATE_ON_TUNED_DEVICES(RightRuns);

using Divergence = CaseTest;

TEST_P(Divergence, EndsARunWhoseEnergyCameFromNoSource) {
  const Case job = read_for_cpu(metal_box, {"sources.0.amplitude=1e-9"});
  const auto device = open();
  const Simulation simulation = job.problem->set_up(*device);
  // The model's own randomize() would tell the watch that the fields do not start at rest.
  dynamic_cast<fdtd::WaveModel&>(*simulation.model).fields().randomize();
  const auto advance = [&] {
    for (bool has_arrived = false; !has_arrived;) has_arrived = simulation.model->advance_toward(200, 1000);
  };
  EXPECT_THAT(advance, testing::ThrowsMessage<BlowUp>(HasSubstr("without a source")));
}

TEST_P(Divergence, IsBlamedOnWhatLiesAtTheLargestField) {
  // While a sine fades in, the field is largest at its source.
  const auto diagnosis = [](Overrides overrides) {
    overrides.insert(overrides.begin(), {"grid.cells=40", "sources.0.hard=true"});
    const Case job = read_for_cpu(metal_box, overrides);
    const auto device = open();
    const Simulation simulation = job.problem->set_up(*device);
    auto& model = dynamic_cast<fdtd::WaveModel&>(*simulation.model);
    EXPECT_TRUE(model.advance_toward(0.45, 1000));
    return std::string(diagnose_growth(0.45, model.setup().space, model.fields(), Precision::float32).what());
  };
  EXPECT_THAT(diagnosis({"boundary=pml"}),
              testing::AllOf(HasSubstr("x = 0.4, y = 0.5"), HasSubstr("a wave within it")));
  EXPECT_THAT(diagnosis({"boundary=pml", "sources.0.position=[1.2, 2]"}), HasSubstr("the tail of a wave"));
  EXPECT_THAT(diagnosis({"boundary=pml", "sources.0.position=[2, 2]",
                         "geometry=[{shape: circle, center: [2.3, 2], radius: 0.2, material: plasma}]"}),
              HasSubstr("at the surface of 'plasma'"));
}

INSTANTIATE_ON_TUNED_DEVICES(Divergence);

}  // namespace
}  // namespace stencilsim
