// The monitors of patterns, and the examples that are about them.
#include <fmt/format.h>

#include <complex>

#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using Patterns = CaseTest;

const Overrides still{"time.end=1e-9", "monitors=[{type: coarsening, times: [0]}, {type: droplets, times: "
                                       "[0]}, {type: structure-factor, times: [0]}]"};

/// A wave along a periodic axis, or a cosine between walls, with a mean square of 1.
struct AxisMode {
  AxisMode(int number, int cells, double spacing, bool walls)
      : k((walls ? pi * number : 2 * pi * std::remainder(number, cells)) / (cells * spacing)),
        is_cosine(walls && number > 0) {}
  std::complex<double> operator()(double x) const {
    return is_cosine ? std::numbers::sqrt2 * std::cos(k * x) : std::polar(1.0, k * x);
  }

  double k;
  bool is_cosine;
};

TEST_P(Patterns, HaveTheSpectrumOfAPlainSumOverTheirModes) {
  for (int variant = 0; variant < 8; ++variant) {
    const auto [nx, ny] = variant < 4 ? std::pair{12, 7} : std::pair{5, 16};
    const bool walls_x = variant % 2 == 1;
    const bool walls_y = variant / 2 % 2 == 1;
    const Results results =
        run(uneven_mixture,
            still + Overrides{fmt::format("grid={{cells: [{}, {}], spacing: [1, 0.83]}}", nx, ny),
                              fmt::format("boundary={{x: {}, y: {}}}", walls_x ? "no-flux" : "periodic",
                                          walls_y ? "no-flux" : "periodic")});
    const Frame frame = results.frame("c", 0);
    const double width = std::min(AxisMode(1, nx, 1, walls_x).k, AxisMode(1, ny, 0.83, walls_y).k);
    std::map<double, Column> rings;
    double power = 0;
    double moment = 0;
    for (int mode = 1; mode < nx * ny; ++mode) {
      const AxisMode along_x(mode % nx, nx, 1, walls_x);
      const AxisMode along_y(mode / nx, ny, 0.83, walls_y);
      std::complex<double> sum;
      for (int i = 0; i < nx * ny; ++i)
        sum += frame.values[i] * along_x(frame.x[i % nx]) * along_y(frame.y[i / nx]);
      const double s = std::norm(sum) * 0.83 / (nx * ny);
      const double k = std::hypot(along_x.k, along_y.k);
      rings[std::round(k / width) * width].push_back(s);
      power += s;
      moment += s * k;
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

TEST_P(Patterns, TakeTheBrokenPhaseForTheDropsHoweverMuchItCovers) {
  for (const int sign : {1, -1}) {
    const Table table =
        run(uneven_mixture,
            still + Overrides{fmt::format(
                        "initial={{value: {}, shapes: [{{shape: rectangle, min: [1, 0.8], max: [14, 14.4], "
                        "value: {}, repeat: {{count: [3, 2], step: [15, 15.2]}}}}]}}",
                        -sign, sign)})
            .table("droplets");
    EXPECT_EQ(table.at("count").front(), 6);
    EXPECT_NEAR(table.at("area_fraction").front(), 13 * 13.6 / (15 * 15.2), 1e-12);
  }
}

TEST_P(Patterns, DoNotTakeTheMatrixOfSeparateWellsForDrops) {
  const std::string twice = "center: [11, 15], repeat: {count: [2, 1], step: [22, 0]}";
  const Table table =
      run(uneven_mixture,
          still +
              Overrides{"domain=[{shape: circle, radius: 10, " + twice + "}]",
                        "initial={value: -1, shapes: [{shape: circle, radius: 4, value: 1, " + twice + "}]}"})
          .table("droplets");
  EXPECT_NEAR(table.at("area_fraction").front(), 0.16, 0.01);
}

TEST_P(Patterns, RipenAsTheCubeRootOfTime) {
  const Table table =
      run_example("ostwald_ripening", {"grid={cells: 192, spacing: 1}", "time.end=8000", "snapshots=none",
                                       "monitors=[{type: droplets, times: [1000, 8000]}]"})
          .table("droplets");
  EXPECT_NEAR(std::log(table.at("mean_radius")[1] / table.at("mean_radius")[0]) / std::log(8), 1.0 / 3, 0.07);
}

TEST_P(Patterns, OfABlockCopolymerStopAtTheirPeriod) {
  const Table table =
      run_example("block_copolymer", {"grid={cells: 96, spacing: 1}", "sigma=0.2", "time.end=1000"})
          .table("coarsening");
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
