#include <gmock/gmock.h>

#include <numeric>

#include "solver/fdtd/design/adjoint_pulse.hpp"
#include "tests/solver/design/junction.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;

class Gradients : public CaseTest {
 protected:
  /// The adjoint gradient along the direction of `shift`, over the objective's central difference.
  static double over_difference(const Overrides& overrides) {
    constexpr double step = 1e-3;
    const auto run_with = [&](const std::string& word) {
      Overrides all = overrides;
      all.push_back(word);
      return run(junction, all);
    };
    const Results results = run_with("design.task=gradient");
    const Column gradient = results.dataset("gradient.h5", "gradient");
    double along = 0;
    for (std::size_t i = 0; const double y : results.dataset("gradient.h5", "y")) {
      for (const double x : results.dataset("gradient.h5", "x"))
        along += gradient.at(i++) * std::cos(5 * x - 9 * y);
    }
    return 2 * step * along /
           (run_with("shift=1e-3").summary.objective.value() -
            run_with("shift=-1e-3").summary.objective.value());
  }
};
INSTANTIATE_ON_TUNED_DEVICES(Gradients);

TEST_P(Gradients, OfPortsAreThoseOfDifferences) {
  EXPECT_NEAR(over_difference({}), 1, 1e-3);
  EXPECT_NEAR(
      over_difference({"polarization=te", "design.over=mean",
                       "design.maximize=[out.forward_phase, 100 * in.backward]",
                       "design.materials=[dense, thin]", "design.max=[0.33, 0.46]", "design.cells=[3, 4]"}),
      1, 1e-3);
}

TEST_P(Gradients, OfFluxesPhasorsAndTheLdosAreThoseOfDifferences) {
  const std::string dipole =
      "sources.0={type: point, position: [0.02, 0.2], waveform: {type: gaussian, frequency: 0.5}}";
  const std::string emitter = "monitors=[{type: ldos, frequencies: [0.45, 0.55]}]";
  for (const Overrides& overrides : std::vector<Overrides>{
           {"design.maximize=box.power", "monitors.3.relative_to=source", "polarization=te"},
           {"design.maximize=box.power * spot.frequency", "design.over=mean", "smoothing=false"},
           {"design.maximize=spot.intensity + spot.phase / 100", "monitors.2.field=hx", "design.over=mean"},
           {dipole, emitter, "design.maximize=ldos.purcell"},
           {dipole, emitter, "design.maximize=ldos.purcell", "polarization=te", "sources.0.component=ey"}})
    EXPECT_NEAR(over_difference(overrides), 1, 2e-3) << testing::PrintToString(overrides);
}

TEST_P(Gradients, AreThoseOfDifferencesAtEveryKindOfSide) {
  const std::string waveform = "waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.2}";
  const Overrides strip{
      "grid={size: [4, 0.6], spacing: 0.1, origin: [-2, -0.1]}",
      "pml.thickness=0.7",
      "geometry=[]",
      "time.end=200",
      "monitors=[{name: spot, type: phasor, position: [0.9, 0.48], frequencies: [0.48, 0.52]}]",
      "design.maximize=spot.intensity",
      "design.over=mean",
      "sources=[{type: point, position: [-0.9, 0.1], " + waveform + "}]"};
  for (const Overrides& sides :
       std::vector<Overrides>{{"boundary={x: pml, y: periodic}", "bloch=[0, 0.1]"},
                              {"boundary={x: pml, y: periodic}", "bloch=[0, -0.15]", "polarization=te"},
                              {"boundary={x: pml, y: pmc}", "sources.0.hard=true"},
                              {"boundary={x: pml, y: pec}", "polarization=te"}}) {
    Overrides overrides = strip;
    overrides.insert(overrides.end(), sides.begin(), sides.end());
    EXPECT_NEAR(over_difference(overrides), 1, 2e-3) << testing::PrintToString(sides);
  }
}

TEST_P(Gradients, WaitForAModeThatOnlyTheAdjointRunWakes) {
  const std::string cavity = R"(model: fdtd
units: normalized
grid: {size: [7, 0.025], spacing: 0.025}
boundary: {x: pml, y: periodic}
materials: {glass: {index: 2}}
geometry:
  - {shape: rectangle, min: [1.25, -1], max: [1.375, 1], material: glass, repeat: {count: [5, 1], step: [0.375, 0]}}
  - {shape: rectangle, min: [3.375, -1], max: [3.5, 1], material: glass, repeat: {count: [5, 1], step: [0.375, 0]}}
design: {min: [2.875, 0], max: [3.375, 0.025], materials: [vacuum, glass], cells: [1, 1], initial: 0.003, maximize: in.backward}
sources: [{type: plane-wave, from: [0.8, 0], to: [0.8, 0.025], direction: +x, waveform: {type: gaussian, frequency: 0.971, bandwidth: 0.02}}]
monitors: [{name: in, type: port, from: [1, 0], to: [1, 0.025], frequencies: 0.971, relative_to: in}]
snapshots: none
time: {end: 600}
)";
  const auto at = [&](const std::string& density) {
    return run(cavity, {"design.initial=" + density, "precision=float64"}).summary.objective.value();
  };
  const Results results = run(cavity, {"design.task=gradient"});
  EXPECT_NEAR(results.dataset("gradient.h5", "gradient").at(0) / ((at("0.0031") - at("0.0029")) / 2e-4), 1,
              0.01);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  const Results cut = run(
      cavity, {"design.task=gradient", "sources.0.waveform.bandwidth=0.5", "time={end: 9000, decay: 1e-6}"});
  EXPECT_THAT(cut.summary.warnings, testing::Contains(HasSubstr("lower time.decay")));
}

TEST_P(Gradients, LeaveTheRunAsItIs) {
  const Overrides early{"time={end: 300, decay: 1e-4}", "precision=float32"};
  const Results plain = run(junction, early);
  EXPECT_EQ(run(junction, {early[0], early[1], "design.task=gradient"}).summary.objective,
            plain.summary.objective);
  Column values = plain.table("out").at("forward");
  std::ranges::transform(values, plain.table("in").at("backward"), values.begin(),
                         [](double passed, double returned) { return passed - 3 * returned; });
  EXPECT_NEAR(plain.summary.objective.value(), std::ranges::min(values), 1e-12);
}

TEST_P(Gradients, StartFromTheMediaOfTheSameShapes) {
  const std::string shapes =
      junction.substr(0, junction.find("design:")) + junction.substr(junction.find("sources:"));
  const std::string guide = "{shape: rectangle, min: [-9, -0.3], max: [9, 0.3], material: core}";
  const Results drawn =
      run(shapes, {"materials.mixed={epsilon: 2.5, conductivity: 0.26}",
                   "geometry=[" + guide +
                       ", {shape: rectangle, min: [-0.4, -0.1], max: [0.33, 0.46], material: mixed}]"});
  const Results designed = run(junction, {"design.initial=0.4", "design.max=[0.33, 0.46]"});
  EXPECT_LT(largest_difference(designed.table("out").at("forward"), drawn.table("out").at("forward")), 1e-4);
}

TEST(AdjointPulses, HaveTheWantedSpectrumAtCloseFrequencies) {
  const std::vector turns{0.2, 0.2005, 0.201, 0.26};
  const fdtd::AdjointPulse::Spectra spectra{{{0.6, 0}, {0, 0.6}, {-0.6, 0}, {0, 1}},
                                            {{0.8, 0}, {0.8, 0}, {0, 0.8}, {0, 0}}};
  const fdtd::AdjointPulse pulse = fdtd::AdjointPulse::fitting(turns, spectra, 200);
  for (const std::vector<std::complex<double>>& wanted : spectra) {
    const Column weights = pulse.weights_for(wanted);
    std::vector<std::complex<double>> sums(turns.size());
    Column signals(pulse.signal_count());
    for (std::int64_t step = 0; step <= 2 * pulse.centre(); ++step) {
      pulse.signals_at(step, signals);
      const double value = std::inner_product(signals.begin(), signals.end(), weights.begin(), 0.0);
      for (std::size_t f = 0; f < turns.size(); ++f)
        sums[f] += value * std::polar(1.0, turns[f] * static_cast<double>(step - pulse.centre()));
    }
    for (std::size_t f = 0; f < turns.size(); ++f) EXPECT_LT(std::abs(sums[f] - wanted[f]), 1e-4);
  }
}

TEST(Designs, AreRefusedWithTheirCause) {
  for (const auto& [word, cause] : std::vector<std::pair<std::string, std::string>>{
           {"design.maximize=oot.forward", "did you mean 'out'"},
           {"design.maximize=out.power", "no column 'power'"},
           {"design.maximize=forward", "MONITOR.COLUMN"},
           {"design.maximize=3", "must name a monitor's column"},
           {"monitors.1={name: out, type: energy}", "is no port"},
           {"monitors.1.orders=[0, 1]", "several orders"},
           {"monitors.1.frequencies=0.5", "same frequencies"},
           {"monitors.2.name=design", "a design's own files"},
           {"monitors.2={type: absorption, frequencies: 0.5}", "lossy materials"},
           {"design.materials=[thin, pec]", "other than pec"},
           {"design.materials=[thin, thin]", "are alike"},
           {"materials.dense.mu=2", "same mu"},
           {"materials.dense.debye=[{strength: 1, time: 1}]", "has poles"},
           {"materials.dense.conductivity=1e4", "conducts so well"},
           {"design.initial=x", "between 0 and 1"},
           {"design.symmetry=diagonal", "square"},
           {"design.feature=2", "larger than the region"},
           {"design.cells=[60000, 60000]", "fewer cells"},
           {"design.max=[0.85, 0.5]", "monitors.1 is a port that meets"},
           {"design.min=[-1.15, -0.1]", "sources.0 is a mode that meets"},
           {"design.max=[0.3, 0.9]", "absorber"}})
    EXPECT_THAT(errors_of(junction, {word}), HasSubstr(cause)) << word;
}

TEST(Designs, KeepClearOfWhereScatteringIsMeasured) {
  const std::string lit_box = R"(
model: fdtd
units: normalized
grid: {cells: [100, 60], spacing: 0.05}
materials: {lossy: {epsilon: 2, conductivity: 1}}
sources: [{type: plane-wave, min: [1, 0.9], max: [4, 2.1], waveform: {type: gaussian, frequency: 0.5}}]
monitors: [{type: scattering, frequencies: 0.5}, {type: phasor, position: [3, 1.5], frequencies: 0.5}]
design: {min: [1.25, 1.15], max: [2, 1.85], materials: [vacuum, lossy], initial: 0, maximize: phasor.phase}
time: {end: 40}
)";
  EXPECT_EQ(errors_of(lit_box), "");
  EXPECT_THAT(errors_of(lit_box, {"design.min=[1.06, 1.15]"}), HasSubstr("needs four cells between"));
}

}  // namespace
}  // namespace stencilsim
