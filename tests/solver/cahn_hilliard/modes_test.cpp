// etdrk4 and the spectral Laplacian.
#include "kernels/dispatch.hpp"
#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using Transforms = CaseTest;

constexpr std::array boundaries{"boundary=periodic", "boundary=no-flux", "boundary={x: no-flux}",
                                "boundary={y: no-flux}"};

TEST_P(Transforms, SolveTheProblemOfRkcOnAnyRectangle) {
  for (const char* cells : {"[16, 12]", "[15, 9]", "[8, 7]", "[1, 6]", "[5, 1]", "[2, 2]", "[1, 1]"}) {
    for (const char* boundary : boundaries) {
      const Overrides common{
          std::string("grid.cells=") + cells, boundary,       "contact_angle=70", "long_range=0.1",
          "time={end: 1, tolerance: 1e-8}",   "monitors=none"};
      EXPECT_LT(
          largest_difference(run(uneven_mixture, common + Overrides{"time.method=etdrk4"}).frame("c").values,
                             run(uneven_mixture, common + Overrides{"time.method=rkc"}).frame("c").values),
          1e-5)
          << cells << ' ' << boundary;
    }
  }
}

TEST_P(Transforms, ConvergeAtFourthOrder) {
  const auto final_field = [](const std::string& step) {
    return run(uneven_mixture, {"initial=0.3 * cos(pi * x / 9)", "monitors=none",
                                "time={end: 8, method: etdrk4, step: " + step + "}"})
        .frame("c")
        .values;
  };
  const Column exact = final_field("1 / 256");
  EXPECT_NEAR(std::log2(largest_difference(final_field("1 / 16"), exact) /
                        largest_difference(final_field("1 / 32"), exact)),
              4, 0.4);
}

TEST_P(Transforms, GiveAWaveItsExactPotentialAndEnergy) {
  const double k2 = std::pow(2 * pi * 13 / 45, 2) + std::pow(2 * pi * 11 / 30.4, 2);
  for (const char* boundary : boundaries) {
    const Results results =
        run(uneven_mixture,
            {boundary, "laplacian=spectral", "free_energy={type: formula, f: c^2, range: [-9, 9]}",
             "initial=cos(2 * pi * 13 * x / 45) * cos(2 * pi * 11 * y / 30.4)", "time.end=1e-9"});
    Column expected = results.frame("c", 0).values;
    for (double& value : expected) value *= 2 + k2;
    EXPECT_LT(largest_difference(results.frame("mu", 0).values, expected), 1e-11);
    EXPECT_NEAR(results.table("energy").at("free_energy").front(), 45 * 30.4 * (1 + k2 / 2) / 4, 1e-9);
  }
}

TEST_P(Transforms, LetEveryMethodSolveTheSpectralProblem) {
  const Overrides common{"grid.cells=[20, 18]", "laplacian=spectral",
                         "free_energy={type: flory-huggins, chi: 3}"};
  const Results exact = run(uneven_mixture, common + Overrides{"time={end: 2, tolerance: 1e-8}"});
  EXPECT_EQ(exact.summary.method, "etdrk4");
  for (const char* time :
       {"time={end: 2, method: rkc, tolerance: 1e-6}", "time={end: 2, method: euler, step: 0.0007}"}) {
    const Results results = run(uneven_mixture, common + Overrides{time});
    expect_conserved_and_falling(results);
    EXPECT_LT(largest_difference(results.frame("c").values, exact.frame("c").values), 1e-3) << time;
  }
}

TEST_P(Transforms, KeepTheMassInFloat32) {
  const Results results = run(uneven_mixture, {"precision=float32", "time={end: 300, method: etdrk4}"});
  EXPECT_NEAR(mean_of(results.frame("c").values), 0.3, 1e-6);
}

TEST_P(Transforms, AreChosenWhereTheGridIsFine) {
  EXPECT_EQ(run(uneven_mixture, {"time.end=0.1"}).summary.method, "rkc");
  EXPECT_EQ(run(uneven_mixture, {"time.end=0.1", "kappa=50"}).summary.method, "etdrk4");
  EXPECT_EQ(run(uneven_mixture, {"time.end=0.1", "kappa=50", "mobility=1 - c^2"}).summary.method, "rkc");
}

TEST_P(Transforms, SeparateACornerOfTheCustenExample) {
  const Column c = run_example("custen", {"grid={size: pi, cells: 64}"}).frame("c").values;
  EXPECT_NEAR(mean_of(c), 0, 1e-12);
  EXPECT_GT(std::ranges::count_if(c, [](double value) { return std::abs(value) > 0.8; }), 64 * 64 / 2);
}

TEST(HostTransforms, DoNotDependOnTheThreads) {
  const auto on = [](int threads) {
    return run_on(*open_device(DeviceKind::cpu, {.threads = threads}), uneven_mixture,
                  {"grid.cells=[210, 150]", "time={end: 0.1, method: etdrk4}", "monitors=none"})
        .frame("c")
        .values;
  };
  EXPECT_EQ(largest_difference(on(1), on(3)), 0);
}

INSTANTIATE_ON_TUNED_DEVICES(Transforms);

}  // namespace
}  // namespace stencilsim
