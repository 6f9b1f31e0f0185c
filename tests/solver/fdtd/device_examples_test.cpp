// The examples of devices, at low resolution, against their known answers.
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/solver/fdtd/film_powers.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using exact::Complex;
using std::numbers::pi;
using DeviceExamples = CaseTest;

TEST_P(DeviceExamples, SolarCellAbsorbsAsItsTransferMatricesSay) {
  const Results results = run_example("solar_cell", {"spacing=2.5 nm"});
  const Table table = results.table("absorption");
  const Column reflected = results.table("reflection").at("power");
  ASSERT_EQ(reflected.size(), 46);
  for (std::size_t i = 0; i < reflected.size(); ++i) {
    const double wavelength = table.at("wavelength")[i];
    const double f = table.at("frequency")[i] / 1e12;
    const exact::FilmPowers expected =
        exact::film_powers({{3.9 - 420.0 * 420 / Complex(f * f, 25 * f), 70e-9},
                            {2.0 + 10.0 * 850 * 850 / Complex(850 * 850 - f * f, -130 * f), 300e-9},
                            {exact::silver.permittivity(wavelength), 150e-9}},
                           2 * pi / wavelength);
    const Column found{table.at("oxide")[i], table.at("silicon")[i], table.at("silver")[i]};
    EXPECT_LT(largest_difference(found, expected.absorbed), 4e-3) << wavelength;
    EXPECT_NEAR(reflected[i] + table.at("total")[i], 1, 1e-3) << wavelength;
  }
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

TEST_P(DeviceExamples, GratingCouplerHasTheEfficiencyOfFrequencyDomainDifferences) {
  const Results results =
      run_example("grating_coupler", {"spacing=30 nm", "snapshots=none", "time.decay=1e-4"});
  EXPECT_NEAR(results.table("efficiency").at("forward").at(10), exact::fibre_coupling, 0.015);
  EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
}

TEST_P(DeviceExamples, MetalensFocusesAsAnIdealLensDoes) {
  const Results results = run_example("metalens", {"spacing=30 nm", "time.decay=1e-4"});
  const auto magnitudes = [&](const std::string& file) {
    Column all = results.dataset(file, "ez_re");
    std::ranges::transform(all, results.dataset(file, "ez_im"), all.begin(),
                           [](double re, double im) { return std::hypot(re, im); });
    return all;
  };
  // Rayleigh and Sommerfeld's integral over the beam behind a perfect lens, in µm.
  const auto ideal = [](double x) {
    const double k = 2 * pi / 0.66;
    Complex sum;
    for (int i = -123; i <= 123; ++i) {
      const double way = std::hypot(x - 0.05 * i, 12);
      sum += std::polar(std::exp(-std::pow(0.05 * i / 3.8, 2)), -k * std::hypot(0.05 * i, 12)) *
             exact::hankel(1, k * way) * (12 / way);
    }
    return std::abs(sum) * 0.05 * k / 2 * std::sqrt(1.457);
  };
  const Column x = results.dataset("spot.h5", "x");
  const Column spot = magnitudes("spot.h5");
  // The ridges reflect and scatter up to a fifth of the power.
  EXPECT_THAT(std::pow(spot.at(120) / ideal(0), 2), testing::AllOf(testing::Gt(0.8), testing::Lt(1)));
  for (std::size_t i = 80; i <= 160; i += 4)
    EXPECT_NEAR(spot[i] / spot[120], ideal(x[i] * 1e6) / ideal(0), 0.07) << x[i];
  const Column cone = magnitudes("beyond.h5");
  const auto brightest = std::ranges::max_element(cone) - cone.begin();
  EXPECT_EQ(brightest % 141, 70);
  // A Gaussian beam's waist lies before the focal plane. Its depth of focus is 4 µm.
  const double waist_at = 0.36 + 12 / (1 + std::pow(12 * 0.66 / (pi * 3.8 * 3.8), 2));
  EXPECT_NEAR(results.dataset("beyond.h5", "y").at(brightest / 141) * 1e6, waist_at, 0.6);
}

INSTANTIATE_ON_TUNED_DEVICES(DeviceExamples);

}  // namespace
}  // namespace stencilsim
