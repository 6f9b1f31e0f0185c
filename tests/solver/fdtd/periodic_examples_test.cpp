// The examples of docs/periodic.md and ports-and-beams.md, at low resolution, against their known answers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using PeriodicExamples = CaseTest;

TEST_P(PeriodicExamples, RodsHaveTheBandsOfTheirPlaneWaveExpansion) {
  for (const auto& [k, bands] : exact::rod_bands) {
    const Results results = run_example("rod_bands", {"sweep=none", fmt::format("k={}", k), "resolution=24"});
    Column found = results.table("resonances").at("frequency");
    found.resize(bands.size());
    EXPECT_LT(largest_difference(found, bands), 2.5e-3) << k;
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

TEST_P(PeriodicExamples, GratingDiffractsAsCoupledWavesSay) {
  const Results results = run_example("binary_grating", {"spacing=20 nm"});
  const Column through = results.table("transmitted").at("forward");
  const Column back = results.table("reflected").at("backward");
  EXPECT_LT(largest_difference(through, exact::grating_orders), 0.015);
  EXPECT_NEAR(std::reduce(through.begin(), through.end()) + std::reduce(back.begin(), back.end()), 1, 1e-3);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

TEST_P(PeriodicExamples, MetasurfaceCellDelaysAsCoupledWavesSay) {
  for (const auto& [width, power, degrees] : exact::ridge_waves) {
    const Results results = run_example("metasurface_cell", {"sweep=none", fmt::format("width={}", width),
                                                             "spacing=10 nm", "time.decay=1e-6"});
    const Table table = results.table("s21");
    EXPECT_NEAR(table.at("forward").at(0), power, 0.015) << width;
    EXPECT_NEAR(std::remainder(table.at("forward_phase").at(0) - degrees, 360), 0, 3) << width;
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

TEST_P(PeriodicExamples, CouplerSplitsThePowerInHalves) {
  const Results results = run_example("directional_coupler", {"spacing=40 nm", "snapshots=none"});
  const double cross = results.table("cross").at("forward").at(10);
  EXPECT_NEAR(cross, exact::coupler_cross_power, 0.03);
  EXPECT_NEAR(cross + results.table("through").at("forward").at(10), 0.985, 0.005);
  EXPECT_LT(largest_magnitude(results.table("input").at("backward")), 1e-3);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

TEST_P(PeriodicExamples, FocusedBeamCarriesThePowerOfItsSpectrum) {
  const Results results = run_example("focused_beam", {"resolution=12", "snapshots=none"});
  // On the grid, E and H lie half a cell apart.
  EXPECT_NEAR(results.table("flux").at("power").at(0) / exact::beam_power(1), std::cos(std::numbers::pi / 12),
              3e-3);
  EXPECT_NEAR(largest_magnitude(results.dataset("phasors.h5", "ez_re")), 1, 2e-3);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

TEST_P(PeriodicExamples, EmitterFeelsItsImage) {
  const Results results = run_example("emitter_near_mirror", {"spacing=20 nm"});
  const Table table = results.table("ldos");
  Column expected;
  for (const double wavelength : table.at("wavelength"))
    expected.push_back(exact::mirror_purcell(wavelength));
  EXPECT_LT(largest_difference(table.at("purcell"), expected), 0.01);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

INSTANTIATE_ON_TUNED_DEVICES(PeriodicExamples);

}  // namespace
}  // namespace stencilsim
