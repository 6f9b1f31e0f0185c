// The FDTD examples, at low resolution, against their known answers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using WaveExamples = CaseTest;

TEST_P(WaveExamples, RingResonatorRingsAtTheRootsOfItsDeterminant) {
  const Results results = run_example("ring_resonator", {"resolution=10", "snapshots=none"});
  const Table table = results.table("resonances");
  for (const auto& [frequency, q] : exact::ring_modes) {
    const Column& found = table.at("frequency");
    const auto row = exact::nearest_row(found, frequency);
    EXPECT_NEAR(found.at(row) / frequency, 1, 4e-3);
    EXPECT_NEAR(table.at("q").at(row) / q, 1, 0.08);
  }
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

TEST_P(WaveExamples, WaveguideBendAgreesWithMeep) {
  const Results results = run_example("waveguide_bend", {"resolution=10", "snapshots=none"});
  // From Meep 1.25 at resolution 40, for f = 0.1 and 0.12.
  EXPECT_NEAR(results.table("transmission").at("transmission").at(0), 0.49885, 0.015);
  EXPECT_NEAR(results.table("transmission").at("transmission").at(4), 0.33543, 0.015);
  EXPECT_NEAR(results.table("transmission").at("reflection").at(4), 0.22881, 0.015);
  EXPECT_LT(results.summary.counters.time, 900);
}

TEST_P(WaveExamples, MieCylinderConvergesAtSecondOrder) {
  for (const bool is_tm : {true, false}) {
    const auto error_at = [&](const char* resolution) {
      const Table table =
          run_example("mie_cylinder",
                      {resolution, is_tm ? "polarization=tm" : "polarization=te", "snapshots=none"})
              .table("scattering");
      Column expected;
      for (const double frequency : table.at("frequency"))
        expected.push_back(exact::cylinder(2 * pi * frequency, 4, is_tm).scattering);
      EXPECT_LT(largest_magnitude(table.at("absorption")), 2e-3);
      return largest_difference(table.at("scattering"), expected) / largest_magnitude(expected);
    };
    const double fine = error_at("resolution=24");
    EXPECT_LT(fine, 0.02) << is_tm;
    EXPECT_GT(error_at("resolution=12") / fine, 3.2) << is_tm;
  }
}

TEST_P(WaveExamples, MetalNanowireHasItsPlasmon) {
  const Table table = run_example("metal_nanowire", {"spacing=1 nm", "snapshots=none"}).table("scattering");
  Column expected;
  for (const double wavelength : table.at("wavelength"))
    expected.push_back(exact::nanowire_extinction(wavelength));
  EXPECT_LT(largest_difference(table.at("extinction"), expected), 0.02 * largest_magnitude(expected));
}

TEST_P(WaveExamples, GoldFilmHasItsTrueThicknessEvenBelowACell) {
  for (const auto& [thickness, start, polarization] :
       {std::tuple(20e-9, "0", "tm"), std::tuple(23e-9, "1.7nm", "te"), std::tuple(1e-9, "3nm", "te")}) {
    const Table table =
        run_example("gold_film", {fmt::format("geometry.0.min=[{}, -inf]", start),
                                  fmt::format("geometry.0.max=[{} + {}, inf]", start, thickness),
                                  fmt::format("polarization={}", polarization)})
            .table("transmission");
    Column expected;
    for (const double wavelength : table.at("wavelength"))
      expected.push_back(exact::gold_transmission(thickness, wavelength));
    EXPECT_LT(largest_difference(table.at("transmission"), expected), 2e-3) << thickness;
  }
}

TEST_P(WaveExamples, BraggMirrorReflectsAsItsQuarterWavesSay) {
  const Table table = run_example("bragg_mirror", {"spacing=10 nm"}).table("transmission");
  ASSERT_NEAR(table.at("wavelength").at(50), 1.55e-6, 1e-15);
  EXPECT_NEAR(table.at("reflection")[50], exact::bragg_reflection(), 1e-3);
  for (std::size_t i = 0; i < 151; ++i)
    EXPECT_NEAR(table.at("reflection")[i] + table.at("transmission")[i], 1, 1e-3);
}

TEST_P(WaveExamples, DipoleArrayRadiatesItsArrayFactor) {
  const Results results = run_example("dipole_array", {"spacing=10 mm", "snapshots=none"});
  const Table table = results.table("far-field");
  Column expected;
  for (const double angle : table.at("angle")) expected.push_back(exact::array_intensity(angle));
  const Column& pattern = table.at("intensity");
  EXPECT_LT(largest_difference(pattern, expected), 0.02 * largest_magnitude(expected));
  EXPECT_NEAR(
      std::reduce(pattern.begin(), pattern.end()) * pi / 180 / results.table("flux").at("power").at(0), 1,
      0.01);
}

TEST_P(WaveExamples, GroundRadarHearsThePipeAfterItsTravelTime) {
  const Table with = run_example("ground_radar", {"spacing=2 mm", "snapshots=none"}).table("receiver");
  const Table without =
      run_example("ground_radar", {"spacing=2 mm", "snapshots=none", "geometry.1.material=sand"})
          .table("receiver");
  EXPECT_NEAR(exact::time_of_difference(with.at("time"), with.at("ez"), without.at("ez")),
              exact::radar_echo_time(), 4e-11);
}

INSTANTIATE_ON_TUNED_DEVICES(WaveExamples);

}  // namespace
}  // namespace stencilsim
