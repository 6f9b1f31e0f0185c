// The double well on rectangles, with euler and rkc.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using Mixtures = CaseTest;

const std::string mixture = R"(model: cahn-hilliard
grid: {cells: [45, 38], spacing: [1, 0.8]}
boundary: {x: no-flux, y: periodic}
kappa: 1
initial: {value: 0.2, noise: 0.2}
monitors: [{type: energy, count: 21}]
snapshots: {count: 2}
time: {end: 100}
)";

TEST_P(Mixtures, ConserveMassAndLoseEnergy) {
  for (const char* time :
       {"time={end: 100}", "time={end: 100, step: 0.3}", "time={end: 100, method: euler}"}) {
    const Table table = run(mixture, {time}).table("energy");
    EXPECT_LT(largest_difference(table.at("mass"), Column(21, 0.2 * 45 * 38 * 0.8)), 1e-10) << time;
    EXPECT_TRUE(std::ranges::is_sorted(table.at("free_energy"), std::greater())) << time;
    EXPECT_GT(table.at("max").back() - table.at("min").back(), 1.9) << time;
  }
}

TEST_P(Mixtures, GrowAFaintWaveAtItsLinearRate) {
  const double k2 = std::pow(2 * std::sin(pi * 7 / 45 / 2), 2) + std::pow(2 * std::sin(pi * 2 / 38) / 0.8, 2);
  const double growth = std::exp(-20 * 1.5 * k2 * (3 * 0.2 * 0.2 - 1 + k2));
  const Results results = run(mixture, {"initial=0.2 + 1e-7 * cos(7 * pi * x / 45) * cos(4 * pi * y / 30.4)",
                                        "mobility=1.5", "time.end=20"});
  EXPECT_NEAR((results.frame("c")(0, 0) - 0.2) / (results.frame("c", 0)(0, 0) - 0.2) / growth, 1, 0.02);
}

TEST_P(Mixtures, RelaxToTheExactInterface) {
  const Results results =
      run(mixture, {"grid={size: [24, 1], spacing: 0.25, center: 0}", "initial=sign(x)", "time.end=300"});
  const Frame frame = results.frame("c");
  for (std::size_t i = 0; i < frame.x.size(); ++i)
    ASSERT_NEAR(frame(i, 0), std::tanh(frame.x[i] / std::numbers::sqrt2), 3e-3);
  EXPECT_NEAR(results.table("energy").at("free_energy").back(), std::sqrt(8.0) / 3, 2e-3);
}

TEST_P(Mixtures, ConvergeAtSecondOrderWithRkc) {
  const auto final_field = [](const std::string& step) {
    return run(mixture, {"initial=0.3 * cos(pi * x / 9)", "time={end: 8, method: rkc, step: " + step + "}"})
        .frame("c")
        .values;
  };
  const Column exact = final_field("1 / 128");
  EXPECT_NEAR(std::log2(largest_difference(final_field("0.25"), exact) /
                        largest_difference(final_field("0.125"), exact)),
              2, 0.3);
}

TEST_P(Mixtures, WithAFixedStepDependOnNeitherOutputTimesNorTheEngine) {
  for (const char* time :
       {"time={method: euler, step: 0.01, steps: 97}", "time={method: rkc, step: 0.4, steps: 9}"}) {
    const Results busy = run(mixture, {time});
    const Results quiet = run_on_reference(mixture, {time, "monitors=none"});
    EXPECT_EQ(busy.frame("c").values, quiet.frame("c").values) << time;
    EXPECT_EQ(busy.summary.counters.steps, quiet.summary.counters.steps);
  }
}

TEST_P(Mixtures, GiveTheSameAnswerInAnyUnitsAndPrecision) {
  const Column plain = run(mixture, {"time.end=10"}).frame("c").values;
  const Overrides tiny{"grid.spacing=[1e-9, 0.8e-9]",
                       "free_energy.scale=0.25e9",
                       "kappa=1e-9",
                       "mobility=1e-40",
                       "time.end=1e14",
                       "precision=float32"};
  EXPECT_LT(largest_difference(run(mixture, tiny).frame("c").values, plain), 2e-3);
}

TEST_P(Mixtures, SeparateAsPfhub1Says) {
  // From a five-point solution at a tolerance of 1e-7.
  EXPECT_NEAR(run_example("pfhub_1a", {"time.end=100"}).table("energy").at("free_energy").back(), 136.7254,
              0.14);
  EXPECT_NEAR(run_example("pfhub_1b", {"time.end=100"}).table("energy").at("free_energy").back(), 129.6110,
              0.13);
}

TEST_P(Mixtures, SeparateInTheSpinodalExample) {
  const Column c = run_example("spinodal", {"grid.cells=96", "time.end=300"}).frame("c").values;
  EXPECT_NEAR(std::reduce(c.begin(), c.end()), 0, 1e-9);
  EXPECT_GT(std::ranges::count_if(c, [](double value) { return std::abs(value) > 0.7; }), 96 * 96 / 2);
}

TEST(MixtureErrors, NameAnUnstableStepAndAnInitialFieldThatIsNotFinite) {
  EXPECT_THAT(errors_of(mixture, {"grid.spacing=1", "time={end: 1, method: euler, step: 0.026}"}),
              testing::HasSubstr("is 0.025"));
  EXPECT_THAT(errors_of(mixture, {"initial=log(x - 3)"}), testing::HasSubstr("not finite at x = 0.5"));
}

INSTANTIATE_ON_TUNED_DEVICES(Mixtures);

}  // namespace
}  // namespace stencilsim
