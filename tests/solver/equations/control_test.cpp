// The default step of typed equations, which is told nothing of them.
#include "tests/solver/equations/support.hpp"

namespace stencilsim {
namespace {

class DefaultStep : public CaseTest {
 protected:
  static Results run_small(const std::string& fields, const std::string& time,
                           const Overrides& overrides = {}) {
    return run(typed("grid: {cells: [12, 9], spacing: 1}\nfields: " + fields + "\ntime: " + time), overrides);
  }
  static double first_cell(const std::string& fields, const std::string& time) {
    return run_small(fields, time).frame("u")(0, 0);
  }
};
INSTANTIATE_ON_TUNED_DEVICES(DefaultStep);

TEST_P(DefaultStep, FollowsFieldsOfAnySizeThatStartAtZero) {
  const Results chain = run_small(
      "{a: {rate: -2 * a, initial: 1e20}, b: {rate: 2 * (1e-20 * a - b)}, c: {rate: 2 * (1e-12 * b - c)}, "
      "d: {rate: 2 * (1e6 * c - d)}}",
      "{end: 1}");
  for (const auto& [name, size] : {std::pair{"a", 1e20}, {"b", 2.0}, {"c", 2e-12}, {"d", 4e-6 / 3}})
    EXPECT_NEAR(chain.frame(name)(3, 3) / size / std::exp(-2), 1, 3e-3) << name;
  EXPECT_LT(chain.summary.counters.evaluations, 8000);
}

TEST_P(DefaultStep, FollowsASmallChangeOfALargeValue) {
  EXPECT_NEAR(first_cell("{u: {rate: 1000 - u, initial: 999}}", "{end: 1}"), 1000 - std::exp(-1), 2e-3);
}

TEST_P(DefaultStep, CatchesAPulseAndALateStart) {
  EXPECT_NEAR(first_cell("{u: {rate: exp(-(t - 61.3)^2)}}", "{end: 100}"), std::sqrt(pi), 2e-3);
  EXPECT_NEAR(first_cell("{u: {rate: exp(-1 / v) / v^2}, v: {rate: 1, initial: 1e-4}}", "{end: 1}"),
              std::exp(-1), 1e-3);
  EXPECT_NEAR(first_cell(R"({v: {rate: 1}, u: {rate: "max(v - 5, 0)^2"}})", "{end: 8}"), 9, 0.02);
}

TEST_P(DefaultStep, MissesNoPulseAndNoPeriod) {
  for (const auto& [rate, total] : {std::pair{"cos(2 * pi * t)", 0.0},
                                    {"cos(2 * pi * t - x)", 0},
                                    {"mod(t, 4) < 0.01", 0.5},
                                    {"sin(pi * t / 4) > cos(0.001 * pi)", 0.2},
                                    {"exp(-((t - 61.3) / 0.001)^2) * 1000", std::sqrt(pi)},
                                    {"(t > 77.7) * (t < 77.701) * 1000", 1}})
    EXPECT_NEAR(first_cell(std::string("{u: {rate: '") + rate + "'}}", "{end: 200}"), total, 0.01) << rate;
  EXPECT_NEAR(first_cell("{u: {rate: cos(2 * pi * t)}}", "{end: 1000, method: euler}"), 0, 0.01);
}

TEST_P(DefaultStep, FollowsAFaintDepartureFromASteadyState) {
  EXPECT_NEAR(first_cell("{u: {rate: u * (1 - u), initial: 'x < 1 ? 1e-9 : 1'}}", "{end: log(1e9)}"), 0.5,
              0.005);
  EXPECT_NEAR(first_cell("{u: {rate: (0.01 * t - 0.5) * (u - 1) - (v - 1), initial: 1.001}, "
                         "v: {rate: (0.01 * t - 0.5) * (v - 1) + (u - 1), initial: 1}}",
                         "{end: 100}"),
              1 + 1e-3 * std::cos(100), 5e-5);
  const Results ramp = run(typed(R"(grid: {cells: [64, 1], spacing: pi / 64}
boundary: no-flux
fields: {u: {rate: lap(u) + 1.5 * (u - x), initial: x + 1e-6 * sin(x), boundary: {x: {value: x}}}}
time: {end: 20}
)"));
  EXPECT_LT(largest_error(ramp.frame("u"), [](double x, double) { return x + 0.0221 * std::sin(x); }), 1e-3);
}

TEST_P(DefaultStep, TakesLongStepsAtRest) {
  for (const std::string mean : {"0.1", "1"}) {
    const Results results = run(typed(R"(grid: {cells: [32, 16], spacing: 1}
energy: (c^2 - 1)^2 / 4 + grad2(c)
fields: {c: {conserved: 20, initial: )" +
                                      mean + R"( + 0.8 * sin(pi * x / 16) + 0.1 * cos(pi * y / 8)}}
monitors: [{type: energy, log: {from: 0.1, count: 61}}]
time: {end: 1000}
)"));
    EXPECT_LT(results.summary.counters.steps, 700) << mean;
  }
}

TEST_P(DefaultStep, PassesAnExtinctionAndStopsAtARateThatFlips) {
  for (const char* rate : {"-sqrt(max(u, 0))", "-(u > 0)"})
    EXPECT_NEAR(first_cell(std::string("{u: {initial: 1, rate: '") + rate + "'}}", "{end: 3}"), 0, 1e-9)
        << rate;
  EXPECT_THAT([] { run_small("{u: {rate: -sign(u), initial: 1}}", "{end: 3}"); },
              testing::ThrowsMessage<BlowUp>(HasSubstr("flips")));
}

TEST_P(DefaultStep, KeepsThePhaseOfAnOscillation) {
  EXPECT_NEAR(first_cell("{u: {rate: 1e-3 * v, initial: 1}, v: {rate: -1e3 * u}}", "{end: 10}"), std::cos(10),
              1e-3);
  EXPECT_NEAR(first_cell("{u: {rate: v, initial: 1}, v: {rate: -u}}", "{end: 200 * pi}"), 1, 0.015);
}

TEST_P(DefaultStep, DoesNotAmplifyShortWavesEvenBesideStiffDiffusion) {
  for (const std::string beside : {"", ", heat: {rate: 0.1 * lap(heat) + v^2}"}) {
    const Results results = run(typed("grid: {cells: [64, 4], spacing: 1 / 64}\ntime: {end: 20}\n"
                                      "fields: {u: {rate: v, initial: sin(2 * pi * x)}, v: {rate: lap(u)}" +
                                      beside + "}"));
    const double frequency = 128 * std::sin(pi / 64);
    const double speed = -frequency * std::sin(20 * frequency);
    EXPECT_LT(
        largest_error(results.frame("v"), [&](double x, double) { return speed * std::sin(2 * pi * x); }),
        2e-3)
        << beside;
  }
}

TEST_P(DefaultStep, FindsOneStiffCellAndAGrowingStiffness) {
  for (const char* time : {"{end: 3}", "{end: 3, step: 0.01}"}) {
    const Results results = run_small("{u: {rate: -(1 + 1e4 * t * (x + y < 1.5)) * (u - 2)}}", time);
    EXPECT_NEAR(results.frame("u")(0, 0), 2, 1e-3) << time;
    EXPECT_NEAR(results.frame("u")(5, 5), 2 - 2 * std::exp(-3), 2e-3) << time;
    EXPECT_LT(results.summary.counters.evaluations, 12000) << time;
  }
}

TEST_P(DefaultStep, GoesOnWhenAFieldHasDiedOut) {
  const Results results =
      run_small("{c: {rate: lap(c) - u^2, initial: x}, w: {rate: cos(t)}, "
                "u: {rate: lap(u) - (1 + c^2 / 30) * u, initial: {value: 1, noise: 0.1}}}",
                "{end: 600}");
  EXPECT_NEAR(results.frame("w")(0, 0), std::sin(600), 0.05);
  EXPECT_NEAR(results.frame("u")(0, 0), 0, 1e-10);
}

TEST_P(DefaultStep, FollowsAFieldThatGrowsBackFromAlmostNothing) {
  // u falls to exp(-50) at t = 10.
  for (const char* precision : {"precision=float64", "precision=float32"}) {
    const Results results = run_small("{v: {rate: 1, initial: -10}, u: {rate: lap(u) + v * u, initial: 1}}",
                                      "{end: 20}", {precision});
    EXPECT_NEAR(results.frame("u")(0, 0), 1, 0.05) << precision;
  }
}

TEST_P(DefaultStep, DoesNotFollowTheRoundingOfOtherFields) {
  const Results results =
      run_small("{c: {rate: lap(c), initial: {value: 0.7, noise: 0.1}}, u: {rate: lap(c) - u, initial: 1}}",
                "{end: 2000}");
  EXPECT_NEAR(results.frame("u")(0, 0), 0, 1e-10);
  EXPECT_LT(results.summary.counters.evaluations, 20000);
}

TEST_P(DefaultStep, OfEulerResolvesAnOscillation) {
  EXPECT_NEAR(first_cell("{u: {rate: v, initial: 1}, v: {rate: -u}}", "{end: 10 * pi, method: euler}"), 1,
              0.09);
}

TEST_P(DefaultStep, OfEulerIsRefusedForWaves) {
  const std::string wave = "{u: {rate: v, initial: sin(x)}, v: {rate: lap(u), relaxes: 0.1}}";
  EXPECT_THAT([&] { run_small(wave, "{end: 1}", {"energy=v^2", "thermal_noise=0.1"}); },
              testing::ThrowsMessage<InputError>(HasSubstr("no diffusion damps")));
  EXPECT_THAT(run_small(wave, "{end: 1, step: 0.01, method: euler}", {"energy=v^2"}).summary.warnings,
              testing::ElementsAre(HasSubstr("no diffusion damps")));
}

TEST_P(DefaultStep, IsLongAtRest) {
  const Results results = run_small("{u: {rate: lap(u), initial: {value: 0.7, noise: 0.1}}}", "{end: 1e4}");
  EXPECT_LT(largest_error(results.frame("u"), [](double, double) { return 0.7; }), 1e-5);
  EXPECT_LT(results.summary.counters.evaluations, 40000);
}

TEST_P(DefaultStep, StaysAtRestInFloat32) {
  const Results results = run_small("{u: {rate: lap(u), initial: {value: 0.7, noise: 0.1}}}", "{end: 1e4}",
                                    {"precision=float32"});
  EXPECT_LT(largest_error(results.frame("u"), [](double, double) { return 0.7; }), 1e-5);
  EXPECT_LT(results.summary.counters.evaluations, 80000) << "Euler's own step takes that many";
}

TEST_P(DefaultStep, OfEulerIsHalvedAsTheSystemStiffens) {
  const Results results = run_small("{u: {rate: exp(t / 20) * lap(u), initial: {value: 0.7, noise: 0.1}}}",
                                    "{end: 60, method: euler}");
  EXPECT_LT(largest_error(results.frame("u"), [](double, double) { return 0.7; }), 1e-9);
  EXPECT_NEAR(static_cast<double>(results.summary.counters.steps), 3500, 1500);
}

TEST_P(DefaultStep, OfEulerNeverEndsQuietlyOnceItIsUnstable) {
  for (const char* time : {"{end: 60, method: euler}", "{end: 60, method: euler, step: 0.1}"})
    EXPECT_THROW(run_small("{u: {rate: (1 + 5 * (t > 58)) * lap(u) + x}}", time), BlowUp) << time;
}

TEST_P(DefaultStep, NamesTheFieldThatBlowsUp) {
  for (const auto& [rate, time] : {std::pair{"u^2", "{end: 2}"},
                                   {"u^2", "{end: 2, method: euler, step: 0.01}"},
                                   {"-1 - sqrt(u)", "{end: 2}"}}) {
    EXPECT_THAT(([&, own = rate, when = time] {
                  run_small(std::string("{v: {rate: -v, initial: 1}, u: {initial: 1, rate: ") + own + "}}",
                            when);
                }),
                testing::ThrowsMessage<BlowUp>(HasSubstr("field u")))
        << rate << time;
  }
}

}  // namespace
}  // namespace stencilsim
