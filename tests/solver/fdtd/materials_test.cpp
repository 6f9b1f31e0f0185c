// Smoothing, poles, graded materials and maps.
#include <gmock/gmock.h>

#include <numeric>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using Materials = CaseTest;

const std::string film = R"(model: fdtd
units: normalized
params: {low: 0.505, high: 0.705}
grid: {size: [0.03, 1.2], spacing: [0.015, 0.01]}
boundary: {x: periodic, y: pml}
pml: {cells: 20}
materials: {film: {epsilon: 4}}
geometry: [{shape: rectangle, min: [-inf, low], max: [inf, high], material: film}]
sources: [{type: line, from: [0, 0.25], to: [0.03, 0.25], waveform: {type: gaussian, frequency: 1, bandwidth: 3}}]
monitors:
  - {type: transmission, input: {from: [0, 0.333], to: [0.03, 0.333]}, output: {from: [0, 0.9], to: [0.03, 0.9]}, frequencies: [0.5, 1, 1.4]}
snapshots: none
time: {end: 200, decay: 1e-11}
)";

template <class Permittivity>
double film_error(const Results& results, double thickness, const Permittivity& epsilon) {
  const Table table = results.table("transmission");
  Column expected;
  for (const double f : table.at("frequency"))
    expected.push_back(exact::film_transmission(2 * pi * f * thickness, epsilon(f)));
  return largest_difference(table.at("transmission"), expected);
}

TEST_P(Materials, WithPolesOfEveryKindTransmitAsAirySays) {
  const std::string metal =
      "materials.film={epsilon: 2, conductivity: 0.7, drude: [{frequency: 1.2, damping: 0.3}], "
      "lorentz: [{strength: 0.5, wavelength: 1 / 0.9, damping: 0.4}], debye: [{strength: 3, time: 0.2}]}";
  const auto epsilon = [](double f) {
    using exact::Complex;
    return Complex(2, 0.7 / (2 * pi * f)) - 1.44 / Complex(f * f, 0.3 * f) +
           0.405 / Complex(0.81 - f * f, -0.4 * f) + 3.0 / Complex(1, -0.4 * pi * f);
  };
  EXPECT_LT(film_error(run(film, {metal}), 0.2, epsilon), 1e-3);
  EXPECT_LT(film_error(run(film, {metal, "polarization=te", "precision=float64"}), 0.2, epsilon), 1e-3);
}

TEST_P(Materials, KeepTheirTrueThicknessBetweenNodesAndBelowACell) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    EXPECT_LT(
        film_error(run(film, {polarization, "low=0.5023", "high=0.6611"}), 0.1588, [](double) { return 4; }),
        3e-3);
    EXPECT_LT(film_error(run(film, {polarization, "low=0.5021", "high=0.5023", "materials.film.epsilon=500"}),
                         2e-4, [](double) { return 500; }),
              3e-3);
  }
}

const std::string loaded_box = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: [41, 36], spacing: [0.05, 0.06]}
boundary: {x: periodic, y: [pec, pmc]}
materials: {rod: {epsilon: 12}}
geometry:
  - {shape: ellipse, center: [0.1, 1], radii: [0.6, 0.3], angle: 35, material: rod}
  - {shape: polygon, vertices: [[1, 0.2], [1.6, 0.3], [1.2, 2.5]], material: rod}
sources: [{type: point, position: [1.23, 0.23], component: ex, waveform: {type: gaussian, frequency: 0.6, bandwidth: 2}}]
monitors: [{type: energy, times: [6, 100, 600]}]
snapshots: {count: 1}
time: {end: 600}
)";

TEST_P(Materials, StayStableInTeAtAnyContrast) {
  for (const char* rod :
       {"materials.rod.epsilon=12", "materials.rod.epsilon=400", "materials.rod={epsilon: 0.2, mu: 3}"}) {
    const Column energy = run(loaded_box, {rod}).table("energy").at("energy");
    EXPECT_NEAR(energy[2] / energy[0], 1, 0.05) << rod;
  }
}

TEST_P(Materials, StayStableWhereAMetalSlotEntersTheAbsorber) {
  const Column energy =
      run(loaded_box,
          {"grid={size: [2, 1], spacing: 0.025, center: 0}", "boundary=pml", "background=rod",
           "sources.0.position=[0.1, 0.1]", "materials.rod={drude: [{frequency: 1.5, damping: 0.02}]}",
           "sources.0.waveform.frequency=1",
           "geometry=[{shape: rectangle, min: [-inf, 0.01], max: [inf, 0.16], material: vacuum}]",
           "time.end=200", "monitors.0.times=[5, 200]"})
          .table("energy")
          .at("energy");
  EXPECT_LT(energy[1], 1e-4 * energy[0]);
}

TEST_P(Materials, FromAMapEqualTheShapesThatItShows) {
  const Overrides staircased{"polarization=tm", "sources.0.component=ez", "smoothing=false", "time.end=5",
                             "boundary=periodic"};
  const Results drawn = run(loaded_box, staircased);
  Overrides mapped = staircased;
  const std::string image =
      "geometry=[{shape: image, min: [-0.025, -0.03], max: [2.025, 2.13], dataset: epsilon, file: " +
      (drawn.folder->path() / "setup.h5").string();
  for (const char* how : {", epsilon: values}]", ", materials: {1: vacuum, 12: rod}}]"}) {
    mapped.push_back(image + how);
    EXPECT_EQ(run(loaded_box, mapped).frame("ez").values, drawn.frame("ez").values) << how;
  }
}

TEST_P(Materials, AreAveragedToTheirTrueArea) {
  const Column epsilon =
      run(loaded_box,
          {"geometry=[{shape: ellipse, center: [0.1, 1], radii: [0.6, 0.3], angle: 35, material: rod}]",
           "time.end=1"})
          .dataset("setup.h5", "epsilon");
  EXPECT_NEAR((std::reduce(epsilon.begin(), epsilon.end()) - 41 * 36) * 0.05 * 0.06 / 11, pi * 0.6 * 0.3,
              3e-4);
}

TEST_P(Materials, AreReciprocalAtAnInterface) {
  const auto heard = [](const std::string& from, const std::string& component, const std::string& to,
                        const std::string& field) {
    return run(loaded_box, {"time.end=8", "precision=float64", "sources.0.position=" + from,
                            "sources.0.component=" + component,
                            "monitors=[{type: probe, position: " + to + ", fields: " + field + "}]"})
        .table("probe")
        .at(field);
  };
  const Column there = heard("[1.06, 0.8]", "ex", "[0.55, 1.4]", "ey");
  EXPECT_LT(largest_difference(heard("[0.55, 1.4]", "ey", "[1.06, 0.8]", "ex"), there),
            1e-9 * largest_magnitude(there));
}

TEST_P(Materials, AsFormulasAreSampledAndSetTheStep) {
  const Results results =
      run(loaded_box, {"materials.rod.epsilon=0.5 + x * y", "background=rod", "geometry=none", "time.end=1"});
  const Frame frame = results.frame("hz");
  EXPECT_NEAR(results.dataset("setup.h5", "epsilon").at(20 * 41 + 7), 0.5 + frame.x[7] * frame.y[20], 1e-6);
  EXPECT_NEAR(results.summary.counters.time / static_cast<double>(results.summary.counters.steps),
              0.99 * std::sqrt(0.5) / std::hypot(20, 1 / 0.06), 5e-5);
}

TEST_P(Materials, AreTheSameOnTheReference) {
  const Overrides all{"boundary=pml", "time.end=5", "snapshots.fields=[hz, ex, ey]",
                      "materials.rod={epsilon: 3, mu: 2, conductivity: 0.2, drude: [{frequency: 1}], debye: "
                      "[{strength: 2, time: 1}]}"};
  EXPECT_EQ(run(loaded_box, all).frame("ey").values, run_on_reference(loaded_box, all).frame("ey").values);
}

TEST(MaterialErrors, SayWhyAModelCannotBeStable) {
  EXPECT_THAT(errors_of(film, {"materials.film.epsilon=-3"}), HasSubstr("give a drude pole"));
  EXPECT_THAT(errors_of(film, {"materials.film.epsilon=0.6 - y"}), HasSubstr("can be stable"));
  EXPECT_THAT(errors_of(film, {"materials.film.lorentz=[{strength: -1, frequency: 1}]"}), HasSubstr("gain"));
  EXPECT_THAT(errors_of(film, {"materials.film.drude=[{frequency: 90}]", "time.step=0.008"}),
              HasSubstr("time.step is unstable"));
  EXPECT_THAT(errors_of(film, {"low=0.2", "high=0.3"}), HasSubstr("the material at sources.0 differs"));
}

INSTANTIATE_ON_TUNED_DEVICES(Materials);

}  // namespace
}  // namespace stencilsim
