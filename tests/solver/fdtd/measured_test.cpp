// Materials from n and k: at one frequency, from a table, and from the library.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "solver/fdtd/materials/pole_fit.hpp"
#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using exact::Complex;
using testing::HasSubstr;
using Measured = CaseTest;

const std::string coating = R"(model: fdtd
params: {wavelength: 600 nm}
grid: {size: [0.6 um, 4 nm], spacing: 2 nm}
boundary: {x: pml, y: periodic}
pml: {cells: 30}
materials: {film: {}}
geometry: [{shape: rectangle, min: [301 nm, -inf], max: [331 nm, inf], material: film}]
sources:
  - {type: plane-wave, from: [0.1 um, 0], to: [0.1 um, 4 nm], direction: +x, waveform: {type: gaussian, wavelength: wavelength}}
monitors:
  - {name: in, type: port, from: [0.2 um, 0], to: [0.2 um, 4 nm], wavelengths: [wavelength]}
  - {name: out, type: port, from: [0.4 um, 0], to: [0.4 um, 4 nm], wavelengths: [wavelength], relative_to: in}
snapshots: none
time: {end: 150 fs, decay: 1e-11}
)";

/// The relative error of the power through the film.
double coating_error(const Results& results, Complex index, double microns = 0.6) {
  const double expected = exact::film_transmission(2 * std::numbers::pi * 0.03 / microns, index * index);
  return std::abs(results.table("out").at("forward").at(0) / expected - 1);
}

Complex alloy_index(double microns) {
  const double f = 1 / microns;
  return std::sqrt(2.5 - 20.0 / Complex(f * f, 0.1 * f) + 3.0 / Complex(4.4 - f * f, -0.5 * f));
}

std::string alloy_table(const std::string& heading, double per_micron) {
  std::string text = heading + ",n,k\n";
  for (int i = 120; i >= 35; --i) {
    const Complex index = alloy_index(i / 100.0);
    text += fmt::format("{},{:.5f},{:.5f}\n", i / 100.0 * per_micron, index.real(), index.imag());
  }
  return text;
}

TEST_P(Measured, IndexAndExtinctionHoldAtTheirFrequency) {
  for (const Complex index : {Complex(0.2, 3.2), {2.9, 3.3}, {2, 1.7321}, {3.9, 0.4}, {0.6, 0}}) {
    const std::string material = fmt::format(
        "materials.film={{index: {}, extinction: {}, wavelength: 0.6 um}}", index.real(), index.imag());
    EXPECT_LT(coating_error(run(coating, {material}), index), 3e-3) << index;
  }
}

TEST_P(Measured, TableActsAsTheMaterialThatItWasTakenFrom) {
  const Scratch scratch;
  for (const auto& [heading, per_micron] : {std::pair{"wavelength", 1}, {"wavelength (nm)", 1000}}) {
    const std::string file = scratch.write("alloy.csv", alloy_table(heading, per_micron));
    const Overrides keys{"materials.film={table: " + file + ", band: [300 THz, 750 THz]}",
                         "wavelength=0.48 um"};
    EXPECT_LT(coating_error(run(coating, keys), alloy_index(0.48), 0.48), 3e-3);
    EXPECT_THAT(read_for_cpu(coating, keys).diagnostics.notes(),
                testing::Contains(HasSubstr("fitted with 2 poles")));
  }
}

TEST_P(Measured, LibraryHasTheKnownIndices) {
  // From the papers' formulas, evaluated apart from the program.
  const std::vector<std::tuple<std::string, double, Complex>> known{
      {"Ag", 0.6, {0.1394, 3.5604}}, {"Au", 0.6, {0.3619, 2.8494}}, {"Al", 0.6, {1.1893, 6.9763}},
      {"Cu", 0.6, {0.3982, 3.2371}}, {"Si", 1.55, {3.4777, 0}},     {"SiO2", 0.6, {1.4580, 0}},
      {"Si3N4", 1.55, {1.9963, 0}}};
  for (const auto& [name, microns, index] : known) {
    const Results results =
        run(coating, {"materials.film={library: " + name + "}", fmt::format("wavelength={} um", microns)});
    EXPECT_LT(coating_error(results, index, microns), index.imag() > 0 ? 0.02 : 2e-4) << name;
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty()) << name;
  }
}

INSTANTIATE_ON_TUNED_DEVICES(Measured);

TEST(PoleFit, IsPassiveWhateverTheData) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> uniform(0.1, 4);
  std::vector<fdtd::Measurement> noise;
  for (int i = 0; i < 12; ++i) noise.push_back({1 + 0.1 * i, {uniform(random), uniform(random)}});
  const fdtd::PoleFit fit = fdtd::fit_poles(noise);
  EXPECT_GT(fit.error, fdtd::fit_tolerance);
  EXPECT_GE(fit.epsilon, 1);
  ASSERT_FALSE(fit.poles.empty());
  for (const fdtd::Pole& pole : fit.poles)
    EXPECT_GE(std::min({pole.strength, pole.stiffness, pole.friction}), 0);
}

TEST(PoleFit, AddsNoLossToAClearGlass) {
  std::vector<fdtd::Measurement> glass;
  for (int i = 5; i < 30; ++i)
    glass.push_back({0.1 * i, std::sqrt(1 + 1.1 / (1 - i * i / 1e4) - 1.0 / (i * i))});
  const fdtd::PoleFit fit = fdtd::fit_poles(glass);
  EXPECT_LT(fit.error, 1e-3);
  ASSERT_FALSE(fit.poles.empty());
  for (const fdtd::Pole& pole : fit.poles) EXPECT_EQ(pole.friction, 0);
}

TEST(MeasuredMaterials, WarnOutsideTheirDataAndOfAPoorFit) {
  const Scratch scratch;
  const std::string alloy = scratch.write("alloy.csv", alloy_table("wavelength", 1));
  EXPECT_THAT(warnings_of(coating, {"materials.film={library: Si}"}),
              testing::AllOf(HasSubstr("THz (wavelength "),
                             HasSubstr("not valid outside the range of the library's Si")));
  EXPECT_THAT(warnings_of(coating, {"materials.film={table: " + alloy + ", band: [300 THz, 400 THz]}"}),
              HasSubstr("not valid outside the band of its fit"));
  const std::string acausal = scratch.write("acausal.csv", "0.4,1.5,0\n0.6,2.5,0\n0.8,3.5,0\n");
  EXPECT_THAT(warnings_of(coating, {"materials.film={table: " + acausal + "}"}),
              HasSubstr("No passive material"));
}

TEST(MeasuredMaterials, TakeTheirBandInWavelengthsAndNoRowBeyondIt) {
  const Scratch scratch;
  const std::string tabled_film =
      "materials.film={table: " + scratch.write("a.csv", "0.3,9,-1\n0.4,2,0\n0.8,2,0\n").string();
  EXPECT_EQ(errors_of(coating, {tabled_film + ", band: [400 nm, 0.8 um]}"}), "");
  EXPECT_EQ(errors_of(coating, {tabled_film + ", band: [wavelength, 700 THz]}"}), "");
  EXPECT_THAT(errors_of(coating, {tabled_film + ", band: [390 nm, 800 nm]}"}), HasSubstr("gain"));
  EXPECT_THAT(errors_of(coating, {tabled_film + ", band: [400 nm, 900 nm]}"}), HasSubstr("beyond the table"));
  EXPECT_THAT(errors_of(coating, {tabled_film + ", band: [1 fs, 2 fs]}"}), HasSubstr("a time"));
}

TEST(MeasuredMaterials, RefuseWhatContradictsItself) {
  const Scratch scratch;
  const auto error_of = [](const std::string& material) {
    return errors_of(coating, {"materials.film=" + material});
  };
  EXPECT_THAT(error_of("{library: Ag, epsilon: 2}"), HasSubstr("cannot stand beside 'library'"));
  EXPECT_THAT(error_of("{index: 2, extinction: 1}"), HasSubstr("needs a frequency"));
  EXPECT_THAT(error_of("{index: 2, extinction: -1, frequency: 1 THz}"), HasSubstr("gain"));
  EXPECT_THAT(error_of("{table: " + scratch.write("a.csv", "0.4,1,0\n0.8,1,-1\n").string() + "}"),
              HasSubstr("a.csv:2"));
  EXPECT_THAT(error_of("{table: " + scratch.write("d.csv", "0.4,1,0\n0.8,1,0\n0.8,2,0\n").string() + "}"),
              HasSubstr("listed twice"));
  EXPECT_THAT(error_of("{table: " + scratch.write("c.csv", "energy,n,k\n1,2,0\n2,2,0\n").string() + "}"),
              HasSubstr("needs a unit"));
  EXPECT_THAT(error_of("{table: " + scratch.write("b.csv", "400,1,0\n800,1,0\n").string() +
                       ", band: [400 THz, 600 THz]}"),
              HasSubstr("beyond the table"));
  EXPECT_THAT(errors_of("{model: fdtd, units: normalized, grid: {size: 1, cells: 30}, time: {steps: 1}, "
                        "materials: {a: {library: Au}}}"),
              HasSubstr("needs 'units: si'"));
}

}  // namespace
}  // namespace stencilsim
