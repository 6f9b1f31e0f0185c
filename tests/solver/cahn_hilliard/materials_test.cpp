// Free energies, mobilities and the long-range term.
#include <fmt/format.h>

#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using MixtureMaterials = CaseTest;

const std::string flory_huggins = "free_energy={type: flory-huggins, chi: 3}";
const Overrides layers{"grid={size: [32, 1], spacing: [0.25, 1], center: 0}", "initial=0.5 + 0.3 * tanh(x)",
                       "time.end=2000"};

TEST_P(MixtureMaterials, GiveOneAnswerHoweverTheyAreWritten) {
  const Overrides common{"time={end: 10, method: euler, step: 0.004}", "contact_angle={x: [70, 120]}"};
  const Results built_in = run(uneven_mixture, common);
  for (const char* other : {"free_energy={type: formula, f: (1 - c^2)^2 / 4, range: [-2, 3]}",
                            "free_energy={type: formula, f: (1 - c^2)^2 / 4, range: [-1e4, 1e4]}",
                            "free_energy={type: formula, f: abs(1 - c^2)^2 / 4, range: [-2, 3]}",
                            "mobility=1 + 0 * c", "mobility=sin(c)^2 + cos(c)^2", "long_range=1e-30"}) {
    const Results results = run(uneven_mixture, common + Overrides{other});
    for (const char* field : {"c", "mu"}) {
      EXPECT_LT(largest_difference(results.frame(field).values, built_in.frame(field).values), 1e-9) << other;
    }
    EXPECT_LT(largest_difference(results.table("energy").at("free_energy"),
                                 built_in.table("energy").at("free_energy")),
              1e-7)
        << other;
  }
}

TEST_P(MixtureMaterials, KeepTheirAccuracyInFloat32WhateverTheirUnits) {
  const Overrides common{"time={end: 10, method: euler, step: 0.004}", "precision=float32"};
  const Frame built_in = run(uneven_mixture, common).frame("c");
  // Parts of these overflow or cancel in float32.
  for (const char* other :
       {"free_energy={type: formula, f: (1 - c^2)^2 / 4 + 1e6 * (cosh(c)^2 - sinh(c)^2), range: [-2, 3]}",
        "free_energy={type: formula, f: abs(1e30 - 1e30 * c^2)^2 / 4e60, range: [-2, 3]}",
        "mobility=exp(c - 120) * exp(120 - c)"}) {
    EXPECT_LT(
        largest_difference(run(uneven_mixture, common + Overrides{other}).frame("c").values, built_in.values),
        1e-4)
        << other;
  }
}

TEST_P(MixtureMaterials, PassOverValuesWhereOnlyTheirFormulaIsUndefined) {
  const Overrides painted{"initial=if(x < 20, 0, if(y < 9, 0.3, 1))",
                          "time={end: 0.5, method: euler, step: 0.002}"};
  const auto energy = [](const char* term) {
    return fmt::format("free_energy={{type: formula, f: 'c^2 * (1 - c)^2 + {}', range: [-1, 2.1]}}", term);
  };
  for (const auto& [awkward, plain] :
       {std::pair{energy("c^2 * sqrt(abs(c))"), energy("abs(c)^2.5")},
        {energy("(c^4)^0.75"), energy("abs(c)^3")},
        {energy("(c - 0.3)^5 / (c - 0.3)"), energy("(c - 0.3)^4")},
        {"mobility=2 * (1 - cos(c - 0.3)) / (c - 0.3)^2",
         "mobility=1 - (c - 0.3)^2 / 12 + (c - 0.3)^4 / 360 - (c - 0.3)^6 / 20160"}}) {
    for (const char* precision : {"precision=float32", "precision=float64"}) {
      EXPECT_LT(
          largest_difference(run(uneven_mixture, painted + Overrides{awkward, precision}).frame("c").values,
                             run(uneven_mixture, painted + Overrides{plain, precision}).frame("c").values),
          2e-6)
          << awkward << precision;
    }
  }
}

TEST_P(MixtureMaterials, HaveTheExactPotentialOfFloryHugginsUpToItsEnds) {
  for (const double c : {1e-12, 1e-5, 0.3, 1 - 1e-9}) {
    const Frame mu = run(uneven_mixture, {flory_huggins, fmt::format("initial={}", c),
                                          "time={steps: 1, step: 1e-16, method: euler}"})
                         .frame("mu");
    EXPECT_NEAR(mu.values.front(), std::log(c / (1 - c)) + 3 * (1 - 2 * c), 2e-14) << c;
  }
}

class MixtureBits : public CaseTest {
 protected:
  void expect_those_of_the_reference(const Overrides& material) {
    const Overrides common{"grid.cells=[150, 97]", "initial={value: 0.5, noise: 0.1}", "contact_angle=70",
                           "domain=[{shape: circle, center: [20, 9], radius: 12, subtract: true}]",
                           "monitors=none"};
    for (const char* mobility : {"mobility=0.5", "mobility=c * (1 - c)"}) {
      for (const Overrides& time : {Overrides{"time={method: euler, step: 0.004, steps: 19}"},
                                    Overrides{"time={method: rkc, step: 0.2, steps: 2}"},
                                    Overrides{"time={step: 0.004, steps: 19}", "thermal_noise=1e-4"}}) {
        const Overrides all = common + time + material + Overrides{mobility};
        const Results tuned = run(uneven_mixture, all);
        const Results plain = run_on_reference(uneven_mixture, all);
        for (const char* field : {"c", "mu"}) {
          ASSERT_EQ(largest_difference(inside(tuned.frame(field).values), inside(plain.frame(field).values)),
                    0)
              << testing::PrintToString(all);
        }
      }
    }
  }
};

// These are apart because a GPU compiles many kernels for each.
TEST_P(MixtureBits, OfAPolynomialInFloat32) {
  expect_those_of_the_reference({"precision=float32", "long_range=0.01"});
}
TEST_P(MixtureBits, OfAPolynomialInFloat64) {
  expect_those_of_the_reference({"precision=float64", "long_range=0.01"});
}
TEST_P(MixtureBits, OfLogarithmsInFloat32) {
  expect_those_of_the_reference({"precision=float32", flory_huggins});
}
TEST_P(MixtureBits, OfLogarithmsInFloat64) {
  expect_those_of_the_reference({"precision=float64", flory_huggins});
}

TEST_P(MixtureMaterials, SettleAtTheBinodalOfFloryHuggins) {
  for (const double chi : {2.5, 6.0}) {
    const Frame frame =
        run(uneven_mixture,
            layers + Overrides{fmt::format("free_energy={{type: flory-huggins, chi: {}}}", chi)})
            .frame("c");
    for (const double c : {frame.values.front(), frame.values.back()}) {
      EXPECT_NEAR(std::log(c / (1 - c)) / (2 * c - 1), chi, 2e-3);
    }
  }
}

TEST_P(MixtureMaterials, HaveTheExactTensionOfACosineWell) {
  const Results results =
      run(uneven_mixture,
          layers + Overrides{"initial=tanh(x)", "kappa=2",
                             "free_energy={type: formula, f: (1 + cos(pi * c)) / pi^2, range: [-1.5, 1.5]}"});
  EXPECT_NEAR(results.table("energy").at("free_energy").back() * pi * pi / (8 * std::numbers::sqrt2), 1,
              2e-3);
}

TEST_P(MixtureMaterials, SurviveADeepQuench) {
  for (const char* mobility : {"mobility=0.25", "mobility=c * (1 - c)"}) {
    const Results results =
        run(uneven_mixture, {"free_energy={type: flory-huggins, chi: 7}", "kappa=6", mobility,
                             "initial={value: 0.5, noise: 0.05}", "time.end=40"});
    expect_conserved_and_falling(results);
    EXPECT_THAT(results.table("energy").at("min").back(), testing::AllOf(testing::Gt(0), testing::Lt(0.01)));
  }
}

TEST_P(MixtureMaterials, KeepLongStepsInAVeryDeepQuench) {
  const Results results =
      run(uneven_mixture,
          {"grid={cells: 24, spacing: 1}", "free_energy={type: flory-huggins, chi: 13}", "kappa=40",
           "mobility=c * (1 - c)", "initial=0.5 + 0.1 * cos(pi * x / 12) * cos(pi * y / 12)", "time.end=20"});
  expect_conserved_and_falling(results);
  EXPECT_LT(results.table("energy").at("min").back(), 1e-5);
  EXPECT_LT(results.summary.counters.evaluations, 20000);
}

TEST_P(MixtureMaterials, KeepTheirMassOverTheManyStagesOfFloat32) {
  const Overrides common{"grid={cells: 24, spacing: 1}", "precision=float32",
                         "initial={value: 0.5, noise: 0.05}"};
  for (const Overrides& change :
       {Overrides{"free_energy={type: flory-huggins, chi: 7.5}", "kappa=20", "time={end: 20, method: rkc}"},
        Overrides{"free_energy={scale: 4, wells: [0, 1]}", "kappa=20", "time={end: 2000, method: rkc}"}}) {
    const Column mass = run(uneven_mixture, common + change).table("energy").at("mass");
    EXPECT_NEAR(mass.back() / mass.front(), 1, 3e-6) << change.front();
  }
}

TEST_P(MixtureMaterials, SetTheRateOfAFaintWave) {
  const double k2 = five_point_k2(7 * pi / 45, 1) + five_point_k2(4 * pi / 30.4, 0.8);
  const double curvature = 1 / (2 * 0.3) + 1 / (5 * 0.7) - 2 * 1.5;
  const double rate = -std::exp(0.3) * k2 * (curvature + k2) - 0.05;
  const Results results = run(
      uneven_mixture,
      {"free_energy={type: flory-huggins, chi: 1.5, lengths: [2, 5]}", "mobility=exp(c)", "long_range=0.05",
       "initial=0.3 + 1e-6 * cos(7 * pi * x / 45) * cos(4 * pi * y / 30.4)", "time={end: 4, step: 0.05}"});
  EXPECT_NEAR(std::log((results.frame("c")(0, 0) - 0.3) / (results.frame("c", 0)(0, 0) - 0.3)) / 4, rate,
              1e-4);
}

TEST_P(MixtureMaterials, DoNotMoveWhereTheMobilityIsNegative) {
  for (const char* mobility : {"mobility=1 - c^2", "mobility=sqrt(1 - c^2)"}) {
    const Results results = run(uneven_mixture, {mobility, "initial=1.2 + 0.05 * sin(x)"});
    EXPECT_EQ(results.frame("c").values, results.frame("c", 0).values) << mobility;
  }
}

TEST_P(MixtureMaterials, TakeConcentrationsOfAnyMagnitude) {
  const Overrides time{"time={end: 10, step: 0.25}", "contact_angle={x: 60}"};
  Column large =
      run(uneven_mixture,
          time + Overrides{"precision=float32", "free_energy={scale: 0.25e-80, wells: [-1e20, 1e20]}",
                           "kappa=1e-40", "mobility=1e40", "initial={value: 3e19, noise: 2e19}"})
          .frame("c")
          .values;
  for (double& value : large) value /= 1e20;
  EXPECT_LT(largest_difference(large, run(uneven_mixture, time).frame("c").values), 1e-3);
}

TEST_P(MixtureMaterials, BlowUpOnLeavingTheirRangeAndSaySo) {
  for (const char* time : {"time.method=rkc", "time.method=etdrk4", "time.method=euler", "time.step=0.5"}) {
    for (const char* precision : {"precision=float32", "precision=float64"}) {
      const Overrides narrow{"free_energy={type: formula, f: (1 - c^2)^2 / 4, range: [-0.7, 0.7]}", time,
                             precision};
      EXPECT_THAT([&] { run(uneven_mixture, narrow); },
                  testing::ThrowsMessage<std::runtime_error>(HasSubstr("the range from -0.7 to 0.7")))
          << time;
    }
  }
}

TEST(MixtureMaterialErrors, NameWhatCannotBeSolved) {
  EXPECT_THAT(errors_of(uneven_mixture, {flory_huggins, "initial=0"}), HasSubstr("between 0 and 1"));
  EXPECT_THAT(errors_of(uneven_mixture, {"free_energy={type: formula, f: log(c), range: [-1, 1]}"}),
              HasSubstr("no finite value"));
  EXPECT_THAT(errors_of(uneven_mixture, {"initial=1e30"}), HasSubstr("no run can finish"));
  EXPECT_THAT(errors_of(uneven_mixture, {"mobility=-c^2"}), HasSubstr("not positive anywhere"));
  EXPECT_THAT(errors_of(uneven_mixture, {"mobility=sqrt(c)"}), HasSubstr("mobility is not finite"));
  EXPECT_THAT(errors_of(uneven_mixture, {flory_huggins, "free_energy.chi=1", "contact_angle=60"}),
              HasSubstr("needs two phases"));
}

TEST(MixtureWarnings, ComeOnlyWhereTheyAreDue) {
  EXPECT_THAT(warnings_of(uneven_mixture, {"kappa=2.25"}), IsEmpty());
  EXPECT_THAT(warnings_of(uneven_mixture, {"kappa=2.25", "initial=0.3 * sin(2 * pi * y / 30.4) + x / 100"}),
              IsEmpty());
  EXPECT_THAT(warnings_of(uneven_mixture, {flory_huggins, "kappa=8"}), IsEmpty());
  EXPECT_THAT(warnings_of(uneven_mixture, {"kappa=2"}), HasSubstr("an interface is 4.39 cells wide"));
  const Overrides deep{flory_huggins, "free_energy.chi=12", "kappa=60"};
  EXPECT_THAT(warnings_of(uneven_mixture, deep), HasSubstr("the run will slow"));
  EXPECT_THAT(warnings_of(uneven_mixture, deep + Overrides{"mobility=c * (1 - c)"}),
              testing::Not(HasSubstr("slow ")));
  EXPECT_THAT(warnings_of(uneven_mixture, {"initial=y / 100"}), HasSubstr("periodic sides along y"));
  EXPECT_THAT(warnings_of(uneven_mixture, {"initial.value=0.6"}), HasSubstr("outside the spinodal"));
  EXPECT_THAT(warnings_of(uneven_mixture, {"contact_angle={y: 60}"}), HasSubstr("no wall"));
}

INSTANTIATE_ON_TUNED_DEVICES(MixtureMaterials);
INSTANTIATE_ON_TUNED_DEVICES(MixtureBits);

}  // namespace
}  // namespace stencilsim
