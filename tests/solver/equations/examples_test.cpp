// The typed examples of configs/, made small. scripts/validate_equations.py derives the figures that are not
// derived here.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

class TypedExamples : public CaseTest {
 protected:
  static Results run_without_warning(const std::string& name, const Overrides& overrides) {
    Results results = run_example(name, overrides);
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty()) << name;
    return results;
  }

  static double last_value(const Results& results, const std::string& column) {
    return results.table("values").at(column).back();
  }

  static void expect_constant(const Column& column) {
    EXPECT_LT(largest_difference(column, Column(column.size(), column.front())), 1e-10);
  }

  static void expect_falling_energy(const Results& results) {
    EXPECT_TRUE(std::ranges::is_sorted(results.table("energy").at("free_energy"), std::greater()));
  }
};

TEST_P(TypedExamples, Pfhub2HasTheEnergiesOfASeparateSolver) {
  const Results results =
      run_without_warning("pfhub_2a", {"time.end=1", "monitors.energy={type: energy, times: [0, 0.1, 1]}"});
  EXPECT_THAT(results.table("energy").at("free_energy"),
              testing::ElementsAre(testing::DoubleNear(9108.387027, 1e-5), testing::DoubleNear(4212.29, 0.5),
                                   testing::DoubleNear(3491.02, 0.5)));
  expect_constant(results.table("values").at("solute"));
}

TEST_P(TypedExamples, Pfhub3MovesItsTipAndKeepsItsHeat) {
  const Results results = run_without_warning(
      "pfhub_3a", {"undercooling=0.55", "diffusivity=4", "radius=5", "grid.size=60", "time.end=60"});
  const Table table = results.table("values");
  EXPECT_NEAR(table.at("tip").front(), 5, 0.01);
  // A separate solver extrapolates to 35.35 on a fine grid. This grid loses 2 % of that.
  EXPECT_NEAR(table.at("tip").back() / 35.35, 0.98, 0.01);
  expect_constant(table.at("heat"));
}

TEST_P(TypedExamples, Pfhub7ConvergesAtSecondOrder) {
  const double coarse = last_value(run_without_warning("pfhub_7a", {"grid.spacing=0.01"}), "l2_error");
  const double fine = last_value(run_without_warning("pfhub_7a", {}), "l2_error");
  EXPECT_NEAR(std::log2(coarse / fine), 2, 0.35);
  // A separate solver has this error on the same grid.
  EXPECT_NEAR(fine, 1.390e-3, 1e-5);
}

TEST_P(TypedExamples, Pfhub8DissolvesASeedUnderTheCriticalRadiusAndGrowsOneOverIt) {
  // This box holds a quarter of the seed in a sixteenth of the benchmark's area.
  const auto solid_fraction = [](const std::string& share) {
    const Overrides corner{"share=" + share, "grid={size: 25, spacing: 0.125}", "time.end=40"};
    return last_value(run_without_warning("pfhub_8a", corner), "solid_fraction") / 4;
  };
  // By the radial equation, from 0.00821 and 0.00853 at the start.
  EXPECT_NEAR(solid_fraction("0.99"), 0.00746, 3e-5);
  EXPECT_NEAR(solid_fraction("1.01"), 0.00907, 3e-5);
}

TEST_P(TypedExamples, TernaryBlendSeparatesIntoThePhasesOfItsCommonTangentPlane) {
  // The root of log(2p / (1 - p)) = chi (3p - 1) / 2.
  constexpr double rich = 0.912903;
  const Results quench = run_without_warning("ternary_blend", {"grid.cells=48", "time.end=2000"});
  expect_falling_energy(quench);
  const Results layers =
      run_without_warning("ternary_blend", {"grid.cells=[120, 4]", "fields.a.initial=0.1 + 0.7 * (x < 40)",
                                            "fields.b.initial=0.1 + 0.7 * (x > 80)", "time.end=20000"});
  for (const char* liquid : {"a", "b", "c"}) {
    EXPECT_NEAR(quench.table("purity").at(liquid).back(), rich, 0.04) << liquid;
    EXPECT_NEAR(layers.table("purity").at(liquid).back(), rich, 1e-5) << liquid;
  }
}

TEST_P(TypedExamples, ActiveDropletsEvenOutWherePassiveOnesRipen) {
  const auto small_drops_share = [](const std::string& turnover) {
    const Overrides pair{"turnover=" + turnover,
                         "grid.cells=[28, 14]",
                         "boundary=no-flux",
                         "fields.c.initial=hypot(x, y) < 7 or hypot(x - 28, y) < 10",
                         "monitors.values.of.share=integral(c * (x < 14)) / integral(c)",
                         "time.end=5000"};
    return last_value(run_without_warning("active_droplets", pair), "share");
  };
  EXPECT_NEAR(small_drops_share("0.005"), 0.5, 1e-3);
  EXPECT_NEAR(small_drops_share("0"), 0, 0.01);
}

TEST_P(TypedExamples, ActiveDropletSettlesAtTheRadiusOfASharpInterface) {
  const Results results = run_without_warning(
      "active_droplets", {"turnover=4e-4", "balance=0.15", "grid.cells=48", "boundary=no-flux",
                          "fields.c.initial=hypot(x, y) < 16", "time.end=15000"});
  // The corner holds a quarter of the drop, which counts as a drop of half the radius.
  EXPECT_NEAR(2 * results.table("droplets").at("mean_radius").back() / 19.29, 1, 0.03);
}

TEST_P(TypedExamples, BatteryParticleTakesInItsCurrentOnAVoltagePlateau) {
  const Results results = run_without_warning(
      "battery_particle", {"radius=10", "current=0.002", "finish=0.65",
                           "monitors.values.of.lithium=integral(c)", "monitors.values.count=4"});
  const Table table = results.table("values");
  const double charge = 0.002 * 20 * std::numbers::pi * table.at("time").back();
  EXPECT_NEAR((table.at("lithium").back() - table.at("lithium").front()) / charge, 1, 0.015);
  // The two phases have c = 0.071 and 0.929. A uniform particle would swing between voltages of -0.4 and 0.4.
  EXPECT_NEAR(table.at("emptiest").back(), 0.071, 0.03);
  EXPECT_NEAR(table.at("fullest").back(), 0.929, 0.03);
  EXPECT_LT(largest_magnitude(std::span(table.at("voltage")).subspan(1)), 0.12);
}

TEST_P(TypedExamples, GrayScottSpotsDivide) {
  const Column count =
      run_without_warning("gray_scott", {"grid.size=80", "time.end=3000"}).table("droplets").at("count");
  EXPECT_EQ(count.front(), 1);
  EXPECT_GE(count.back(), 16);
}

TEST_P(TypedExamples, GrayScottHasNagumosFront) {
  // With equal diffusivities and kill = 0, u + v stays 1, and v reacts at the rate v (v - 0.1) (0.9 - v).
  const Results results = run_without_warning(
      "gray_scott",
      {"kill=0", "feed=0.09", "diffusivity_u=0.1", "grid={size: [80, 0.8], spacing: 0.2}", "boundary=no-flux",
       "fields.v.initial=0.9 * (x < 5)", "fields.u.initial=1 - 0.9 * (x < 5)",
       "monitors.values.times=[100, 400]", "time.end=400"});
  const Column v = results.table("values").at("v");
  const double speed = (v.at(1) - v.at(0)) * 80 / 0.9 / 300;
  EXPECT_NEAR(speed / (std::sqrt(0.1 / 2) * (0.9 - 2 * 0.1)), 1, 0.005);
}

TEST_P(TypedExamples, PhaseFieldCrystalFillsItsBoxWithTheLatticeOfOneMode) {
  const Results results = run_without_warning("phase_field_crystal", {"side=80", "time.end=300"});
  expect_falling_energy(results);
  const Table rings = results.table("structure-factor");
  const Column& s = rings.at("s");
  EXPECT_NEAR(rings.at("k").at(std::ranges::max_element(s) - s.begin()), 1, 0.04);
  // The amplitude of a perfect crystal, which the grain boundaries lower.
  const double one_mode = 0.8 * (0.28 + std::sqrt(15 * 0.25 - 36 * 0.28 * 0.28) / 3) * std::sqrt(3.0 / 8);
  EXPECT_NEAR(last_value(results, "amplitude") / one_mode, 0.95, 0.05);
}

INSTANTIATE_ON_TUNED_DEVICES(TypedExamples);

}  // namespace
}  // namespace stencilsim
