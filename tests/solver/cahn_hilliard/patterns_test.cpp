// The monitors of patterns, and the examples that are about them.
#include <fmt/format.h>

#include <complex>

#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using Patterns = CaseTest;

const Overrides still{"time.end=1e-9", "monitors=[{type: coarsening, times: [0]}, {type: droplets, times: "
                                       "[0]}, {type: structure-factor, times: [0]}]"};

TEST_P(Patterns, HaveTheSpectrumOfAPlainFourierSum) {
  for (const auto& [nx, ny] : {std::pair{12, 7}, {5, 16}}) {
    const Results results =
        run(uneven_mixture, still + Overrides{fmt::format("grid.cells=[{}, {}]", nx, ny)});
    const Frame frame = results.frame("c", 0);
    const double width = 2 * pi / std::max(1.0 * nx, 0.8 * ny);
    std::map<double, Column> rings;
    double power = 0;
    double moment = 0;
    for (int mode = 1; mode < nx * ny; ++mode) {
      const double kx = 2 * pi * std::remainder(mode % nx, nx) / nx;
      const double ky = 2 * pi * std::remainder(std::floor(1.0 * mode / nx), ny) / (0.8 * ny);
      std::complex<double> sum;
      for (int i = 0; i < nx * ny; ++i)
        sum += frame.values[i] * std::polar(1.0, kx * frame.x[i % nx] + ky * frame.y[i / nx]);
      const double s = std::norm(sum) * 0.8 / (nx * ny);
      rings[std::round(std::hypot(kx, ky) / width) * width].push_back(s);
      power += s;
      moment += s * std::hypot(kx, ky);
    }
    Table expected;
    for (const auto& [k, values] : rings) {
      expected["k"].push_back(k);
      expected["s"].push_back(mean_of(values));
    }
    for (const auto& [name, column] : expected)
      EXPECT_LT(largest_difference(results.table("structure-factor").at(name), column), 1e-12);
    EXPECT_NEAR(results.table("coarsening").at("length").front(), 2 * pi * power / moment, 1e-12);
  }
}

TEST_P(Patterns, HaveAnOutlineThatReachesTheWalls) {
  const auto outline = [](const Overrides& change) {
    return run(uneven_mixture, still + change).table("coarsening").at("interface").front();
  };
  EXPECT_NEAR(outline({"initial=tanh(y - 11)"}), 2 * 45, 1e-9);
  EXPECT_NEAR(outline({"initial=tanh(x - 11)", "domain=[{shape: rectangle, min: [3, 4], max: [30, 20]}]"}),
              16, 1e-9);
  EXPECT_NEAR(outline({"initial=(hypot(x - 20, y - 15) - 10) / 20"}), 20 * pi, 0.05);
}

TEST_P(Patterns, JoinDropsAcrossPeriodicSidesOnly) {
  const Table table =
      run(uneven_mixture,
          still +
              Overrides{
                  "initial={value: 1, shapes: [{shape: rectangle, center: [0, 0], size: [10, 8], value: -1, "
                  "repeat: {count: [2, 1], step: [45, 0]}}]}"})
          .table("droplets");
  EXPECT_EQ(table.at("count").front(), 2);
  EXPECT_NEAR(table.at("mean_radius").front(), std::sqrt(40 / pi), 1e-12);
  EXPECT_NEAR(table.at("area_fraction").front(), 80 / (45 * 30.4), 1e-12);
}

TEST_P(Patterns, RipenAsTheCubeRootOfTime) {
  const Table table = run_example("ostwald_ripening", {"grid.cells=192", "time.end=8000", "snapshots=none",
                                                       "monitors=[{type: droplets, times: [1000, 8000]}]"})
                          .table("droplets");
  EXPECT_NEAR(std::log(table.at("mean_radius")[1] / table.at("mean_radius")[0]) / std::log(8), 1.0 / 3, 0.07);
}

TEST_P(Patterns, OfABlockCopolymerStopAtTheirPeriod) {
  const Table table =
      run_example("block_copolymer", {"grid.cells=96", "sigma=0.2", "time.end=1000"}).table("coarsening");
  EXPECT_NEAR(table.at("length").back() / (2 * pi * std::pow(1 / 0.2, 0.25)), 1, 0.05);
}

TEST_P(Patterns, OfAPolymerBlendCoarsen) {
  const Results results = run_example("polymer_blend", {"grid.cells=64", "time.end=6e4"});
  expect_conserved_and_falling(results);
  EXPECT_THAT(results.summary.warnings, IsEmpty());
  const Column length = results.table("coarsening").at("length");
  EXPECT_GT(length.back(), 1.2 * length.front());
  EXPECT_GT(results.table("energy").at("max").back(), 0.9);
}

INSTANTIATE_ON_TUNED_DEVICES(Patterns);

}  // namespace
}  // namespace stencilsim
