// Metals, conductors and dense materials at their true outlines, against the Mie series and Bessel's zeros.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using exact::Complex;
using std::numbers::pi;
using testing::HasSubstr;

/// Lengths are in units of `h`, the spacing.
const std::string lit_rod = R"(model: fdtd
units: normalized
params: {h: 0.1, cells: 10, cx: 0.31, cy: -0.18, low: 0.08, high: 0.24, box: 15}
grid: {cells: 2 * box + 36, spacing: h, center: 0}
pml: {cells: 12}
materials: {rod: {epsilon: 4}}
geometry: [{shape: circle, center: [cx * h, cy * h], radius: cells * h, material: rod}]
sources:
  - type: plane-wave
    min: [-box * h, -box * h]
    max: [box * h, box * h]
    waveform: {type: gaussian, frequency: (low + high) / 2, bandwidth: 2 * (high - low)}
monitors: [{type: scattering, frequencies: {from: low, to: high, count: 5}}]
snapshots: none
time: {end: 200 / high, decay: 1e-8}
)";

const std::string can = R"(model: fdtd
units: normalized
params: {wall: 0.5}
grid: {cells: 36, spacing: 1, center: [0.27, -0.41]}
boundary: pec
materials: {copper: {conductivity: 1e8}}
geometry: [{shape: ring, center: [0, 0], radii: [12.2, 12.2 + wall], material: pec}]
sources: [{type: point, position: [5.1, 3.4], waveform: {type: gaussian, frequency: 0.028, bandwidth: 0.03}}]
monitors:
  - {type: resonances, position: [-6.3, -2.2], band: [0.02, 0.034]}
  - {name: inside, type: probe, position: [-6.3, -2.2]}
  - {name: outside, type: probe, position: [11, 10.5]}
snapshots: none
time: {end: 1500}
)";

std::string polarization(bool is_tm) { return is_tm ? "polarization=tm" : "polarization=te"; }

struct Errors {
  double scattering;
  double absorption;
};

class Interfaces : public CaseTest {
 protected:
  /// Each error is relative to the largest exact width. `widths` takes a frequency, and is for a radius of 1.
  static Errors errors_of_rod(const Overrides& overrides, double radius,
                              const std::function<exact::Widths(double)>& widths) {
    const Table table = run(lit_rod, overrides).table("scattering");
    Column scattering;
    Column absorption;
    for (const double frequency : table.at("frequency")) {
      scattering.push_back(radius * widths(frequency).scattering);
      absorption.push_back(radius * widths(frequency).absorption());
    }
    return {largest_difference(table.at("scattering"), scattering) / largest_magnitude(scattering),
            largest_difference(table.at("absorption"), absorption) / largest_magnitude(absorption)};
  }

  static double error_of_pec_rod(Overrides overrides, double radius, bool is_tm) {
    overrides.push_back(polarization(is_tm));
    return errors_of_rod(overrides, radius,
                         [&](double f) { return exact::pec_cylinder(2 * pi * f * radius, is_tm); })
        .scattering;
  }

  static Errors errors_of_silver_wire(double radius, const Overrides& band) {
    Overrides overrides{"units=si", "polarization=te", "materials.rod={library: Ag}",
                        "cells=12", "box=17",          fmt::format("h={}", radius / 12)};
    overrides.insert(overrides.end(), band.begin(), band.end());
    return errors_of_rod(overrides, radius, [&](double f) {
      const double wavelength = si_vacuum.speed / f;
      return exact::cylinder(2 * pi * radius / wavelength, exact::silver.permittivity(wavelength), false);
    });
  }
};

TEST_P(Interfaces, OfPecAndOfCopperAreConformal) {
  for (const char* metal : {"geometry.0.material=pec", "materials.rod={conductivity: 1e8}"}) {
    EXPECT_LT(error_of_pec_rod({metal}, 1, true), 1e-3) << metal;
    EXPECT_LT(error_of_pec_rod({metal}, 1, false), 5e-3) << metal;
  }
}

TEST_P(Interfaces, OfPecCostNoTimeStep) {
  const auto step = [](const std::string& geometry) {
    return run(lit_rod, {"polarization=te", geometry, "time={steps: 1}"}).summary.counters.time;
  };
  EXPECT_EQ(step("geometry.0.material=pec"), step("geometry=none"));
}

TEST_P(Interfaces, OfAWireBetweenTheNodesEchoAsItsRadiusSays) {
  for (const double cells : {0.05, 0.3, 0.7}) {
    EXPECT_LT(error_of_pec_rod(
                  {"geometry.0.material=pec", "box=5", "cx=0.5", "cy=0.45", fmt::format("cells={}", cells)},
                  cells / 10, true),
              0.1)
        << cells;
  }
}

TEST_P(Interfaces, OfSilverAreRightThroughThePlasmon) {
  const Errors errors = errors_of_silver_wire(40e-9, {"low=600 THz", "high=900 THz"});
  EXPECT_LT(errors.scattering, 0.015);
  EXPECT_LT(errors.absorption, 0.015);
}

TEST_P(Interfaces, OfSilverAreRightInTheInfrared) {
  const Errors errors = errors_of_silver_wire(48e-9, {"low=230 THz", "high=400 THz"});
  EXPECT_LT(errors.scattering, 0.02);
  EXPECT_LT(errors.absorption, 0.05);
}

TEST_P(Interfaces, OfARodFarBelowAWavelengthAreNotDisturbedByTheAbsorber) {
  const Overrides tiny{"polarization=te", "grid.cells=62", "pml.cells=10", "low=0.012", "high=0.02"};
  EXPECT_EQ(warnings_of(lit_rod, tiny), "");
  EXPECT_LT(errors_of_rod(tiny, 1, [](double f) { return exact::cylinder(2 * pi * f, 4, false); }).scattering,
            0.01);
  Overrides tinier = tiny;
  tinier.insert(tinier.end(), {"low=0.001", "high=0.002"});
  EXPECT_THAT(warnings_of(lit_rod, tinier), HasSubstr("the near field reaches the absorber"));
}

TEST_P(Interfaces, OfALossyRodAreRightInBothPolarizations) {
  for (const bool is_tm : {true, false}) {
    const Errors errors = errors_of_rod(
        {polarization(is_tm), "materials.rod={epsilon: 2, conductivity: 10}"}, 1,
        [&](double f) { return exact::cylinder(2 * pi * f, Complex(2, 10 / (2 * pi * f)), is_tm); });
    EXPECT_LT(errors.scattering, 0.01) << is_tm;
    EXPECT_LT(errors.absorption, 0.02) << is_tm;
  }
}

TEST_P(Interfaces, OfSeawaterAbsorbRightInTe) {
  const Errors errors = errors_of_rod(
      {"polarization=te", "materials.rod={epsilon: 80, conductivity: 200}", "low=0.02", "high=0.04"}, 1,
      [](double f) { return exact::cylinder(2 * pi * f, Complex(80, 200 / (2 * pi * f)), false); });
  EXPECT_LT(errors.scattering, 0.02);
  EXPECT_LT(errors.absorption, 0.05);
}

TEST_P(Interfaces, OfAThinFilmDoNotDependOnItsSlant) {
  for (const char* film : {"materials.rod={epsilon: 12}", "materials.rod={epsilon: 3}"}) {
    const auto widths = [&](int degrees) {
      return run(lit_rod, {"polarization=te", film, fmt::format("sources.0.angle={}", degrees),
                           fmt::format("geometry.0={{shape: rectangle, center: [cx * h, cy * h], size: [0.4 "
                                       "* h, 24 * h], angle: {}, material: rod}}",
                                       degrees)})
          .table("scattering")
          .at("scattering");
    };
    const Column square = widths(0);
    for (const int degrees : {20, 45, 135})
      EXPECT_LT(largest_difference(widths(degrees), square), 0.08 * largest_magnitude(square))
          << film << degrees;
  }
}

TEST_P(Interfaces, OfACurvedSheetDependOnlyOnItsAdmittance) {
  const auto absorbed = [](double cells) {
    return run(lit_rod,
               {"polarization=te", fmt::format("materials.rod={{conductivity: 1 / ({} * h)}}", cells),
                fmt::format("geometry.0={{shape: ring, center: [cx * h, cy * h], radii: [1, 1 + {} * h], "
                            "material: rod}}",
                            cells)})
        .table("scattering")
        .at("absorption");
  };
  const Column thick = absorbed(0.05);
  EXPECT_LT(largest_difference(absorbed(1e-3), thick), 0.03 * largest_magnitude(thick));
}

TEST_P(Interfaces, OfMetalWallsBoundAModeWhereverItsLineEnds) {
  const std::string plates = R"(model: fdtd
units: normalized
params: {low: -0.213, high: 0.224, wall: 0.04, reach: 0.1}
grid: {size: [1.6, 1.3], spacing: 0.025, center: 0}
geometry:
  - {shape: rectangle, min: [-inf, low - wall], max: [inf, low], material: pec}
  - {shape: rectangle, min: [-inf, high], max: [inf, high + wall], material: pec}
sources:
  - {type: mode, from: [-0.4, low - reach], to: [-0.4, high + reach], direction: +x, waveform: {type: gaussian, frequency: 1.8, bandwidth: 0.6}}
monitors: [{type: port, from: [0.3, low - reach], to: [0.3, high + reach], frequencies: [1.8]}]
snapshots: none
time: {end: 25}
)";
  for (const Overrides& guide : {Overrides{"polarization=tm"},
                                 {"polarization=tm", "wall=0"},
                                 {"polarization=te"},
                                 {"polarization=te", "reach=0"},
                                 {"polarization=te", "low=0.003", "high=0.009"}}) {
    const Table port = run(plates, guide).table("port");
    EXPECT_NEAR(port.at("forward").at(0), 1, 5e-3) << testing::PrintToString(guide);
    EXPECT_LT(port.at("backward").at(0), 1e-4) << testing::PrintToString(guide);
  }
}

TEST_P(Interfaces, OfWaterAreStableAndRightInTe) {
  const Errors errors = errors_of_rod(
      {"polarization=te", "materials.rod={epsilon: 5, debye: [{strength: 73, time: 0.5}]}", "low=0.015",
       "high=0.035"},
      1, [](double f) { return exact::cylinder(2 * pi * f, 5.0 + 73.0 / Complex(1, -pi * f), false); });
  EXPECT_LT(errors.scattering, 0.04);
  EXPECT_LT(errors.absorption, 0.08);
}

TEST_P(Interfaces, ThinnerThanACellKeepACanTightAndInTune) {
  // The first zeros of J₀ and of J₁′.
  for (const auto& [is_tm, zero, tolerance] :
       {std::tuple(true, 2.404826, 1e-3), std::tuple(false, 1.841184, 0.015)}) {
    for (const Overrides& wall :
         {Overrides{"wall=0.5"}, {"wall=1e-4"}, {"wall=0.1", "geometry.0.material=copper"}}) {
      Overrides overrides = wall;
      overrides.push_back(polarization(is_tm));
      const Results results = run(can, overrides);
      const std::string field = is_tm ? "ez" : "hz";
      EXPECT_LT(largest_magnitude(results.table("outside").at(field)),
                1e-6 * largest_magnitude(results.table("inside").at(field)))
          << wall[0];
      const double expected = zero / (2 * pi * 12.2);
      const Column found = results.table("resonances").at("frequency");
      EXPECT_NEAR(found.at(exact::nearest_row(found, expected)) / expected, 1, tolerance) << wall[0];
    }
  }
}

TEST_P(Interfaces, OfAResistiveSheetShareThePowerAsItsAdmittanceSays) {
  // A sheet with the vacuum's admittance passes 4/9 and reflects 1/9, at any frequency.
  for (const bool is_tm : {true, false}) {
    const Table table =
        run_example("gold_film", {polarization(is_tm), "materials.gold={conductivity: 1e12 / 376.730}",
                                  "geometry.0.min=[2 nm, -inf]", "thickness=2.001 nm"})
            .table("transmission");
    EXPECT_THAT(table.at("transmission"), testing::Each(testing::DoubleNear(4.0 / 9, 1e-3)));
    EXPECT_THAT(table.at("reflection"), testing::Each(testing::DoubleNear(1.0 / 9, 1e-3)));
  }
}

/// The generator's raw numbers are the same in every library.
double between(std::mt19937& random, double low, double high) {
  return std::lerp(low, high, static_cast<double>(random() % 10000) / 10000);
}

TEST_P(Interfaces, MovedByAFractionOfACellHardlyChangeAResult) {
  const std::array<std::string, 4> materials{
      "pec", "{epsilon: 6}", "{drude: [{frequency: 0.7, damping: 0.05}]}", "{epsilon: 3, conductivity: 2}"};
  std::mt19937 random(14);
  for (std::size_t i = 0; i < 2 * materials.size(); ++i) {
    const std::string& material = materials[i / 2];
    const double width = between(random, 1.4, 2);
    const double height = between(random, 0.9, 1.4);
    const std::string shape = i % 4 % 3 == 0 ? fmt::format("rectangle, size: [{}, {}]", width, height)
                                             : fmt::format("ellipse, radii: [{}, {}]", width / 2, height / 2);
    Overrides overrides{
        polarization(i % 2 == 0),
        fmt::format("geometry.0={{shape: {}, angle: {}, center: [cx * h, cy * h], material: rod}}", shape,
                    between(random, 0, 90)),
        material == "pec" ? "geometry.0.material=pec" : "materials.rod=" + material};
    const Column first = run(lit_rod, overrides).table("scattering").at("extinction");
    overrides.push_back(fmt::format("cx={}", between(random, -0.5, 0.1)));
    overrides.push_back(fmt::format("cy={}", between(random, 0, 0.6)));
    EXPECT_LT(largest_difference(run(lit_rod, overrides).table("scattering").at("extinction"), first),
              0.01 * largest_magnitude(first))
        << testing::PrintToString(overrides);
  }
}

/// Bodies and films of lossless materials, whose growth no loss could hide, and of lossy ones.
Overrides random_clutter(unsigned seed) {
  std::mt19937 random(seed);
  const auto number = [&](double low, double high) {
    return fmt::format("{:.4g}", low * std::pow(high / low, between(random, 0, 1)));
  };
  std::string materials;
  std::string shapes;
  for (int i = 0; i < 6; ++i) {
    const std::array extras{std::string(), ", drude: [{frequency: " + number(0.03, 0.5) + "}]",
                            ", lorentz: [{strength: 3, frequency: " + number(0.02, 0.2) + "}]",
                            ", debye: [{strength: 60, time: " + number(0.1, 100) + "}]",
                            ", conductivity: " + number(0.01, 1e7)};
    const std::string& extra = extras[random() % (seed % 2 == 0 ? 3 : 5)];
    materials += fmt::format("m{}: {{epsilon: {}{}}}, ", i, number(1, extra.empty() ? 90 : 10), extra);
    const std::string thickness = number(0.02, 5);
    const std::array outlines{"ring, radii: [3.3, 3.3 + " + thickness + "]",
                              "rectangle, size: [17, " + thickness + "], angle: " + number(1, 180),
                              "circle, radius: " + number(1, 7)};
    const std::string& outline = outlines[random() % outlines.size()];
    const std::array center{between(random, -9, 9), between(random, -9, 9)};
    shapes += fmt::format("{{shape: {}, center: [{}, {}], material: {}}}, ", outline, center[0], center[1],
                          random() % 4 == 0 ? "pec" : fmt::format("m{}", i));
  }
  return {polarization(seed % 5 == 4), "materials={" + materials + "}",
          "geometry=[" + shapes + "{shape: circle, center: [5.1, 3.4], radius: 2.5, material: vacuum}]"};
}

TEST_P(Interfaces, NeverGiveARandomClosedBoxEnergy) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Overrides overrides = random_clutter(seed);
    overrides.insert(overrides.end(), {"grid.cells=24", "sources.0.waveform={type: ricker, frequency: 0.1}",
                                       "monitors=[{type: energy, count: 401}]", "time={steps: 12000}"});
    const Column energy = run(can, overrides).table("energy").at("energy");
    ASSERT_EQ(energy.size(), 401);
    // The poles hold a varying part of the energy, which is not counted.
    EXPECT_LT(largest_magnitude(std::span(energy).last(80)),
              1.5 * largest_magnitude(std::span(energy).first(80)))
        << testing::PrintToString(overrides);
  }
}

TEST_P(Interfaces, AreTheSameOnTheReferenceAmongManyTilesAndAcrossWalls) {
  if (GetParam() != DeviceKind::cuda) GTEST_SKIP() << "only a GPU cuts so small a grid into many tiles";
  const std::array boundaries{"pmc", "{x: [pml, pec], y: [pec, pml]}", "{x: pec, y: [pmc, pec]}"};
  for (unsigned seed = 0; seed < 6; ++seed) {
    Overrides overrides = random_clutter(seed);
    const char* const field = overrides.front() == polarization(true) ? "ez" : "hz";
    overrides.insert(overrides.end(),
                     {"grid={cells: [201, 150], spacing: 1}", "precision=float32",
                      fmt::format("boundary={}", boundaries[seed % boundaries.size()]),
                      "sources.0.position=[60, 40]", "sources.0.waveform={type: ricker, frequency: 0.05}",
                      "monitors=[]", "snapshots={count: 2}", "time={steps: 400}"});
    for (int shape = 0; shape < 6; ++shape)
      overrides.push_back(fmt::format("geometry.{}.repeat={{count: [3, 3], step: [99, 74]}}", shape));
    const Column plain = run_on_reference(can, overrides).frame(field).values;
    ASSERT_GT(largest_magnitude(plain), 0);
    EXPECT_EQ(run(can, overrides).frame(field).values, plain) << seed;
  }
}

INSTANTIATE_ON_TUNED_DEVICES(Interfaces);

TEST(LostShapes, GetAWarningWithTheReason) {
  EXPECT_THAT(warnings_of(lit_rod, {"smoothing=false", "cells=0.2"}),
              HasSubstr("geometry.0 has no effect: it lies between"));
  EXPECT_THAT(warnings_of(lit_rod, {"polarization=te", "materials.rod={conductivity: 50}", "cells=0.1"}),
              HasSubstr("no effect: it is smaller than a cell"));
  EXPECT_THAT(
      warnings_of(lit_rod, {"geometry.0={shape: rectangle, min: [0, 0], max: [0, 1], material: rod}"}),
      HasSubstr("no effect: it has no area"));
  EXPECT_THAT(warnings_of(lit_rod, {"geometry=[{shape: circle, center: [0, 0], radius: 0.5, material: pec}, "
                                    "{shape: circle, center: [0, 0], radius: 1, material: rod}]"}),
              HasSubstr("geometry.0 has no effect: later shapes cover"));
}

TEST(Sheets, NeedNoCellsWithinThem) {
  const std::string dense = "materials.rod={epsilon: 5000}";
  EXPECT_THAT(warnings_of(lit_rod, {dense}), HasSubstr("cells per wavelength in 'rod'"));
  EXPECT_EQ(
      warnings_of(lit_rod,
                  {dense, "geometry.0={shape: rectangle, center: [0, 0], size: [0.001, 1], material: rod}"}),
      "");
}

TEST(LostShapes, AreNotThoseThatActBelowACell) {
  for (const Overrides& faint :
       {Overrides{"cells=0.01"},
        {"cells=0.01", "geometry.0.material=pec"},
        {"polarization=te", "geometry.0={shape: rectangle, min: [0.03, 0], max: [0.03, 1], material: pec}"},
        {"geometry=[{shape: circle, center: [0, 0], radius: 1.0001, material: pec}, {shape: circle, center: "
         "[0, 0], radius: 1, material: rod}]"}})
    EXPECT_EQ(warnings_of(lit_rod, faint), "") << testing::PrintToString(faint);
}

}  // namespace
}  // namespace stencilsim
