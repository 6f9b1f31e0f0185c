// Light at grazing angles, and boxes and lines that lie where they would give wrong numbers.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;
using SteepLight = CaseTest;

const std::string grazed_substrate = R"(model: fdtd
units: normalized
grid: {size: [0.05, 3], spacing: 0.025, origin: [0, -1.5]}
boundary: {x: periodic, y: pml}
materials: {dense: {epsilon: 4}}
geometry: [{shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: dense}]
sources: [{type: plane-wave, from: [0, 0.5], to: [0.05, 0.5], angle: 352, waveform: {type: sine, frequency: 1}}]
monitors:
  - {name: above, type: flux, from: [0, 0.8], to: [0.05, 0.8], frequencies: [1], relative_to: source}
  - {name: below, type: flux, from: [0, -0.5], to: [0.05, -0.5], frequencies: [1], relative_to: source}
snapshots: none
time: {end: 400}
)";

TEST_P(SteepLight, IsReflectedAsFresnelSays) {
  const double cosine = std::sin(8 * std::numbers::pi / 180);
  const double inside = std::sqrt(3 + cosine * cosine);
  const Results results = run(grazed_substrate);
  const double reflected = results.table("above").at("power").at(0);
  EXPECT_NEAR(reflected - results.table("below").at("power").at(0), 1, 0.004);
  // So near grazing, the grid's dispersion shifts the angle enough to cost 0.008, with any absorber.
  EXPECT_NEAR(reflected, std::pow((inside - cosine) / (inside + cosine), 2), 0.012);
}

TEST(SteepLightWarning, ComesWhereTheAbsorberCannotCope) {
  EXPECT_THAT(warnings_of(grazed_substrate, {}), testing::Not(HasSubstr("amplitude returns")));
  EXPECT_THAT(warnings_of(grazed_substrate, {"sources.0.angle=357", "pml.cells=2"}),
              HasSubstr("amplitude returns"));
}

const std::string boxed_film = R"(model: fdtd
units: normalized
polarization: te
grid: {size: 2.4, spacing: 0.04, center: [0, 0]}
materials: {film: {epsilon: [2, 4, 3]}}
geometry: [{shape: rectangle, min: [-inf, -0.21], max: [inf, 0.03], material: film}]
sources: [{type: plane-wave, min: [-0.4, -0.4], max: [0.4, 0.4], angle: 310, waveform: {type: gaussian, frequency: 1}}]
monitors: [{name: inside, type: probe, position: [0.1, 0.2]}, {name: outside, type: probe, position: [0.6, 0.1]}]
snapshots: none
time: {end: 25}
)";

TEST_P(SteepLight, StaysInItsBoxOverAnAnisotropicFilm) {
  const Results results = run(boxed_film);
  EXPECT_LT(largest_magnitude(results.table("outside").at("hz")),
            1e-4 * largest_magnitude(results.table("inside").at("hz")));
}

TEST(MisplacedBoxes, AreNamed) {
  EXPECT_THAT(errors_of(boxed_film,
                        {"monitors=[{type: far-field, min: [-0.3, -0.6], max: [0.6, 0.6], frequencies: 1}]"}),
              HasSubstr("crosses the edge of a plane wave's box"));
  EXPECT_THAT(warnings_of(boxed_film, {}), testing::Not(HasSubstr("does not reach")));
  EXPECT_THAT(warnings_of(boxed_film, {"sources.0.min=[-0.4, 0.2]"}),
              HasSubstr("does not reach the layer of 'film' below"));
  EXPECT_THAT(
      warnings_of(boxed_film,
                  {"polarization=tm", "materials.film={epsilon: 9, conductivity: 70}",
                   "sources.0={type: point, position: [0, 0.5], waveform: {type: gaussian, frequency: 1}}",
                   "monitors=[{type: modes, from: [0, -0.7], to: [0, 0.7], frequencies: 1}]"}),
      HasSubstr("losses outweigh"));
}

INSTANTIATE_ON_TUNED_DEVICES(SteepLight);

}  // namespace
}  // namespace stencilsim
