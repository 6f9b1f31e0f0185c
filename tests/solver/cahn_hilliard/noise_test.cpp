#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using ThermalNoise = CaseTest;

const Overrides one_phase{"initial=1", "thermal_noise=1e-5", "monitors=none"};

TEST_P(ThermalNoise, HasTheVarianceOfEquipartitionAtAnyStepAndMobility) {
  double expected = 0;
  for (int j = 0; j < 38; ++j) {
    for (int i = j == 0 ? 1 : 0; i < 45; ++i) {
      expected +=
          1e-5 / (2 + five_point_k2(pi * i / 45, 1) + five_point_k2(2 * pi * j / 30.4, 0.8)) / (45 * 30.4);
    }
  }
  for (const Overrides& change : {Overrides{}, Overrides{"time.step=0.004"}, Overrides{"mobility=3 - c^2"}}) {
    const Results results =
        run(uneven_mixture, one_phase + Overrides{"snapshots={count: 41}", "time.end=40"} + change);
    Column squares;
    for (int frame = 10; frame < 41; ++frame) {
      for (const double c : results.frame("c", frame).values) squares.push_back((c - 1) * (c - 1));
    }
    EXPECT_NEAR(mean_of(squares) / expected, 1, 0.03) << testing::PrintToString(change);
    EXPECT_NEAR(mean_of(results.frame("c").values), 1, 1e-13);
  }
}

TEST_P(ThermalNoise, DependsOnTheSeedAndNotOnTheOutput) {
  const Overrides common = one_phase + Overrides{"time={end: 1, step: 0.01}"};
  const Column first = run(uneven_mixture, common).frame("c").values;
  EXPECT_EQ(run(uneven_mixture, common + Overrides{"snapshots={count: 8}"}).frame("c").values, first);
  EXPECT_GT(largest_difference(run(uneven_mixture, common + Overrides{"seed=1"}).frame("c").values, first),
            1e-3);
}

TEST_P(ThermalNoise, KeepsADiluteBlendInItsRange) {
  const Overrides dilute{"grid={cells: 20, spacing: 1}", "thermal_noise=0.02", "mobility=c * (1 - c)",
                         "free_energy={type: flory-huggins, chi: 2.5}", "time.end=30"};
  for (const Overrides& change :
       {Overrides{"initial=0.03"}, Overrides{"initial=0.97", "precision=float32"},
        Overrides{"initial=0.03", "domain=[{shape: circle, center: [10, 10], radius: 9}]",
                  "contact_angle=70"}}) {
    const Table table = run(uneven_mixture, dilute + change).table("energy");
    EXPECT_GT(std::ranges::min(table.at("min")), 0);
    EXPECT_LT(std::ranges::max(table.at("max")), 1);
    EXPECT_GT(table.at("max").back() - table.at("min").back(), 0.06);
    EXPECT_NEAR(table.at("mass").back() / table.at("mass").front(), 1, 1e-6);
  }
}

TEST_P(ThermalNoise, TakesAStepAtWhichADiluteBlendHasItsVariance) {
  const Overrides dilute{"grid={cells: 24, spacing: 1}",
                         "thermal_noise=0.02",
                         "mobility=c * (1 - c)",
                         "initial=0.04",
                         "free_energy={type: flory-huggins, chi: 0}",
                         "time.end=20",
                         "monitors=none",
                         "snapshots={count: 21}"};
  const auto variance = [](const Results& results) {
    Column squares;
    for (int frame = 5; frame < 21; ++frame) {
      for (const double c : results.frame("c", frame).values) squares.push_back((c - 0.04) * (c - 0.04));
    }
    return mean_of(squares);
  };
  const Results usual = run(uneven_mixture, dilute);
  EXPECT_THAT(usual.summary.warnings, testing::Each(testing::Not(HasSubstr("dilute"))));
  EXPECT_NEAR(variance(usual) / variance(run(uneven_mixture, dilute + Overrides{"time.step=0.002"})), 1,
              0.12);
  EXPECT_THAT(warnings_of(uneven_mixture, dilute + Overrides{"time.step=0.06"}),
              HasSubstr("damps the fluctuations"));
}

TEST(ThermalNoiseErrors, NameAMethodOrAStepThatCannotTakeIt) {
  EXPECT_THAT(errors_of(uneven_mixture, one_phase + Overrides{"time.method=rkc"}), HasSubstr("use euler"));
  EXPECT_THAT(errors_of(uneven_mixture, one_phase + Overrides{"time.step=1"}),
              HasSubstr("the limit of euler"));
}

INSTANTIATE_ON_TUNED_DEVICES(ThermalNoise);

}  // namespace
}  // namespace stencilsim
