// How fast interfaces move, long after they have formed.
#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using Kinetics = CaseTest;

/// Half a wave on the interface between two layers that are 10 deep.
const std::string rippled_layers = R"(model: cahn-hilliard
grid: {size: [48, 20], cells: [16, 40]}
boundary: no-flux
kappa: 1
initial: tanh((10 + 0.6 * cos(pi * x / 48) - y) / sqrt(2))
snapshots: {times: [500, 12000]}
time: {end: 12000}
)";

/// Over the sharp interface's rate, with the first correction for the interface's width.
double relative_decay_rate(const Results& results) {
  const double k = pi / 48;
  const double exact = std::sqrt(8.0) / 3 * k * k * k / 2 / (1 / std::tanh(10 * k) - k * std::numbers::sqrt2);
  const auto amplitude = [&](const Frame& frame) {
    double sum = 0;
    for (std::size_t i = 0; i < frame.values.size(); ++i)
      sum += frame.values[i] * std::cos(k * frame.x[i % frame.x.size()]);
    return sum;
  };
  const Frame first = results.frame("c", 0);
  const Frame last = results.frame("c");
  return std::log(amplitude(first) / amplitude(last)) / (last.time - first.time) / exact;
}

TEST_P(Kinetics, OfARippleAreCapillaryWithEtdrk4) {
  for (const char* change : {"precision=float64", "precision=float32", "laplacian=spectral",
                             "grid.cells=[16, 80]", "snapshots={every: 500}", "time.step=20"}) {
    const Results results = run(rippled_layers, {"time.method=etdrk4", change});
    EXPECT_NEAR(relative_decay_rate(results), 1, 0.03) << change;
    EXPECT_LT(results.summary.counters.evaluations, 3000) << change;
  }
}

TEST_P(Kinetics, OfARippleAreCapillaryWithExplicitMethods) {
  for (const Overrides& change :
       {Overrides{"time.method=rkc"}, Overrides{"time.method=rkc", "precision=float32"},
        Overrides{"time={method: euler, end: 500}", "snapshots.times=[300, 500]"}}) {
    EXPECT_NEAR(relative_decay_rate(run(rippled_layers, change)), 1, 0.03) << testing::PrintToString(change);
  }
}

TEST_P(Kinetics, OfADissolvingDropDoNotDependOnTheMethod) {
  const std::string drops =
      "initial=1.04 - tanh((hypot(x, y) - 7.5) / sqrt(2)) - tanh((hypot(x - 26, y) - 8.3) / sqrt(2))";
  const auto lifetime = [&](const Overrides& change) {
    const Table probe =
        run(rippled_layers,
            Overrides{"grid={size: [26, 13], spacing: 0.5}", "snapshots=none", "time.end=5000", drops,
                      "monitors=[{type: probe, position: [1, 1], every: 25}]"} +
                change)
            .table("probe");
    const Column& c = probe.at("c");
    return probe.at("time").at(std::ranges::find_if(c, [](double value) { return value < 0; }) - c.begin());
  };
  for (const char* walls : {"contact_angle=90", "contact_angle={y: [75, 90]}"})
    EXPECT_NEAR(lifetime({walls, "time.method=etdrk4"}) / lifetime({walls, "time.method=rkc"}), 1, 0.03)
        << walls;
}

TEST_P(Kinetics, OfADropAtRestCostLittle) {
  for (const char* precision : {"precision=float32", "precision=float64"}) {
    const Results results =
        run(rippled_layers, {"grid={size: 16, spacing: 0.5}", "snapshots=none", precision,
                             "initial=tanh(10 - hypot(x, 1.1 * y))", "time={end: 1e8, method: etdrk4}"});
    EXPECT_LT(results.summary.counters.evaluations, 5000) << precision;
  }
}

TEST_P(Kinetics, OfAPaintedShapeAreThoseOfASmoothOneAtADegenerateMobility) {
  const auto energy = [](const std::string& initial) {
    return run(rippled_layers, {"grid={size: [16, 12], spacing: 0.5}", "mobility=1 - c^2", "snapshots=none",
                                "monitors=[{type: energy, count: 2}]", "time.end=300", initial})
        .table("energy")
        .at("free_energy")
        .back();
  };
  EXPECT_NEAR(
      energy("initial=sign(min(11 - x, 5 - y))") / energy("initial=tanh(min(11 - x, 5 - y) / sqrt(2))"), 1,
      0.05);
}

TEST(KineticsWarnings, NameAFixedStepAtWhichEtdrk4Lags) {
  const Overrides fine{"grid.cells=[96, 40]", "time={end: 10, method: etdrk4}", "snapshots=none"};
  EXPECT_THAT(warnings_of(rippled_layers, fine + Overrides{"time.step=2"}), IsEmpty());
  EXPECT_THAT(warnings_of(rippled_layers, fine + Overrides{"time.step=5"}), HasSubstr("may lag"));
}

INSTANTIATE_ON_TUNED_DEVICES(Kinetics);

}  // namespace
}  // namespace stencilsim
