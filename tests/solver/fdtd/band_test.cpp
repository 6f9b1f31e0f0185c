// A case's band of frequencies, and the transparent materials that are reduced over it.
#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "solver/fdtd/materials/transparent.hpp"
#include "solver/fdtd/sources/signal_band.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

TEST(SignalBand, IsThatOfAGaussianPulseWheneverItComes) {
  for (const double peak : {20.0, 3000.0}) {
    const auto pulse = [&](double time) {
      return std::sin(4 * std::numbers::pi * time) * std::exp(-std::pow(0.8 * (time - peak), 2) / 2);
    };
    const fdtd::Band band = fdtd::measure_band(pulse, 0.01).value_or(fdtd::Band{});
    EXPECT_NEAR(band.central, 2, 0.1) << peak;
    EXPECT_NEAR(band.low, 1.6, 0.06);
    EXPECT_NEAR(band.high, 2.4, 0.06);
  }
}

TEST(SignalBand, IsFoundForSignalsThatNeverEnd) {
  const auto central = [](double (*signal)(double)) {
    return fdtd::measure_band(signal, 0.01).value_or(fdtd::Band{}).central;
  };
  EXPECT_NEAR(central([](double time) { return std::cos(6 * time); }), 3 / std::numbers::pi, 0.01);
  EXPECT_NEAR(central([](double time) { return -std::expm1(-2 * time); }), 1 / std::numbers::pi, 0.01);
  EXPECT_EQ(central([](double /*time*/) { return 0.0; }), 0);
}

/// Sellmeier terms of strength and wavelength, with c = 1.
fdtd::Material glass_of(const std::vector<std::pair<double, double>>& terms) {
  fdtd::Material glass{.name = "glass"};
  for (const auto& [strength, wavelength] : terms) {
    const double stiffness = std::pow(2 * std::numbers::pi / wavelength, 2);
    glass.poles.push_back({strength * stiffness, stiffness, 0, 1});
  }
  return glass;
}

const std::vector<fdtd::Material> glasses{glass_of({{10.67, 0.3015}, {1.541, 1104}}),
                                          glass_of({{0.696, 0.0684}, {0.408, 0.1162}, {0.897, 9.896}})};

std::vector<fdtd::Material> reduced_on(double spacing, Interval band,
                                       const std::vector<fdtd::Material>& materials = glasses) {
  Mesh mesh{};
  for (Axis& axis : mesh.axes) axis.spacing = spacing;
  return fdtd::with_far_poles_reduced(materials, {band, (band.low + band.high) / 2}, mesh, Vacuum{});
}

double epsilon_of(const fdtd::Material& material, double frequency) {
  return material.epsilon + material.susceptibility(frequency).real();
}

double misfit_of(const std::vector<fdtd::Material>& reduced, Interval band) {
  double worst = 0;
  for (std::size_t i = 0; i < glasses.size(); ++i) {
    for (int n = 0; n <= 50; ++n) {
      const double frequency = std::lerp(band.low, band.high, n / 50.0);
      worst = std::max(worst,
                       std::abs(epsilon_of(reduced[i], frequency) / epsilon_of(glasses[i], frequency) - 1));
    }
  }
  return worst;
}

TEST(TransparentMaterials, ShareOnePoleAndKeepTheirGroupIndex) {
  const Interval band{0.56, 0.73};
  const std::vector<fdtd::Material> reduced = reduced_on(0.025, band);
  EXPECT_LT(misfit_of(reduced, band), 1e-3);
  const auto group_index = [](const fdtd::Material& material) {
    const auto wavenumber = [&](double frequency) {
      return frequency * std::sqrt(epsilon_of(material, frequency));
    };
    return (wavenumber(0.646) - wavenumber(0.644)) / 0.002;
  };
  for (std::size_t i = 0; i < glasses.size(); ++i) {
    ASSERT_EQ(reduced[i].poles.size(), 1);
    EXPECT_EQ(reduced[i].poles[0].stiffness, reduced[0].poles[0].stiffness);
    EXPECT_GT(reduced[i].epsilon, 0.8 * epsilon_of(glasses[i], 0.645));
    EXPECT_NEAR(group_index(reduced[i]), group_index(glasses[i]), 3e-3);
  }
}

TEST(TransparentMaterials, KeepThePolesThatAWideBandOrAFineGridNeeds) {
  EXPECT_LT(misfit_of(reduced_on(0.025, {0.2, 1}), {0.2, 1}), 1e-3);
  EXPECT_LT(misfit_of(reduced_on(0.001, {0.56, 0.73}), {0.56, 0.73}), 5e-6);
}

TEST(TransparentMaterials, KeepNearAndDampedPoles) {
  fdtd::Material material = glass_of({{0.001, 1.1}, {2, 0.1}});
  material.poles[1].friction = 1;
  EXPECT_EQ(reduced_on(0.025, {0.56, 0.73}, {material})[0].poles, material.poles);
}

using Bands = CaseTest;

const std::string slab_guide = R"(model: fdtd
grid: {size: [1.3 um, 2.4 um], spacing: 30 nm, center: 0}
materials: {core: {library: Si}, cladding: {library: SiO2}}
background: cladding
geometry: [{shape: rectangle, min: [-inf, -140 nm], max: [inf, 150 nm], material: core}]
sources:
  - {type: mode, from: [-0.25 um, -0.88 um], to: [-0.25 um, 0.88 um], direction: +x,
     waveform: {type: gaussian, wavelength: 1.55 um, bandwidth: 60 THz}}
monitors: [{type: port, from: [0.15 um, -0.88 um], to: [0.15 um, 0.88 um], wavelengths: [1.52 um, 1.55 um, 1.58 um]}]
snapshots: none
time: {end: 260 fs}
)";

TEST_P(Bands, LetALibraryGuideEndQuietlyAtThePlainStep) {
  const double plain_step =
      1 / static_cast<double>(run(slab_guide, {"materials={core: {index: 3.478}, cladding: {index: 1.444}}"})
                                  .summary.counters.steps);
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Results results = run(slab_guide, {polarization});
    const Table port = results.table("port");
    for (std::size_t i = 0; i < 3; ++i)
      EXPECT_LT(port.at("backward")[i], 1e-6 * port.at("forward")[i]) << polarization;
    EXPECT_LT(static_cast<double>(results.summary.counters.steps) * plain_step, 1.1);
  }
}

TEST_P(Bands, DependNeitherOnTheEndNorOnMonitorsWithinThem) {
  const auto trace = [](const std::string& steps, const std::string& more) {
    return run(slab_guide,
               {"sources.0={type: point, position: [0, 0], waveform: {type: formula, value: "
                "sin(t * 1.2e15) * exp(-(t * 5e13 - 4)^2)}}",
                "monitors=[{type: probe, position: [0.3 um, 0]}" + more + "]", "time={steps: " + steps + "}"})
        .table("probe")
        .at("ez");
  };
  const Column brief = trace("400", "");
  Column extended =
      trace("900", ", {type: flux, from: [0.1 um, 0], to: [0.1 um, 0.2 um], wavelengths: 1.5 um}");
  extended.resize(brief.size());
  EXPECT_GT(largest_magnitude(brief), 0);
  EXPECT_EQ(largest_difference(brief, extended), 0);
}

TEST(BandErrors, AreReportedOnce) {
  for (const char* mistake : {"sources.0.waveform={type: gaussian}", "monitors.0.frequencies=2e14"}) {
    const std::string errors = errors_of(slab_guide, {mistake});
    EXPECT_NE(errors.find("error"), std::string::npos) << mistake;
    EXPECT_EQ(errors.find("error"), errors.rfind("error")) << errors;
  }
}

INSTANTIATE_ON_TUNED_DEVICES(Bands);

}  // namespace
}  // namespace stencilsim
