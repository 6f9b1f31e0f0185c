// Ports and mode sources on guides that do not cross them at a right angle.
#include <gmock/gmock.h>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string slanted_guide = R"(model: fdtd
units: normalized
params: {angle: 0, width: 0.45}
grid: {size: [4, 4], spacing: 0.04, center: [0, 0]}
materials: {core: {index: 2.85}, cladding: {index: 1.444}}
background: cladding
geometry: [{shape: rectangle, center: [0, 0.01], size: [20, width], angle: angle, material: core}]
sources:
  - {type: mode, from: [-1, -1.5], to: [-1, 1.5], direction: +x, waveform: {type: gaussian, wavelength: 1.55, bandwidth: 0.4}}
monitors: [{type: port, from: [1, -1.5], to: [1, 1.5], wavelengths: [1.55]}]
snapshots: none
checkpoint: none
time: {end: 200, decay: 1e-6}
)";
const std::string plain_source =
    "sources=[{type: point, position: [-1, 0], waveform: {type: ricker, frequency: 0.6}}]";

TEST(TiltedGuides, AreRefusedWithTheirAngle) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    EXPECT_THAT(errors_of(slanted_guide, {polarization, "angle=20"}),
                AllOf(HasSubstr("sources.0"), HasSubstr("tilted by about 20 degrees"), HasSubstr("along x")));
    EXPECT_THAT(errors_of(slanted_guide, {polarization, "angle=-40", plain_source}),
                AllOf(HasSubstr("monitors.0"), HasSubstr("tilted by about 40 degrees")));
  }
}

TEST(TiltedGuides, AreFoundWhateverTheyAreMadeOf) {
  for (const Overrides& overrides :
       {Overrides{"angle=8", "smoothing=false"},
        Overrides{"angle=8", "materials.core.index=1.5", "width=1.5"},
        Overrides{"angle=8", "background=pec", "width=0.8"}, Overrides{"angle=2", "width=2"}}) {
    EXPECT_THAT(errors_of(slanted_guide, overrides), HasSubstr("tilted")) << overrides[1];
  }
}

TEST(TiltedGuides, AreNotMistakenForBendsTapersOrNeighbours) {
  const std::string straight = "{shape: rectangle, min: [-inf, -0.2], max: [inf, 0.2], material: core}";
  for (const std::string& geometry : std::vector<std::string>{
           "{shape: ring, center: [1, -2], radii: [1.8, 2.2], material: core}",
           "{shape: polygon, vertices: [[-3, -0.1], [3, -0.6], [3, 0.6], [-3, 0.1]], material: core}",
           "{shape: polygon, vertices: [[-3, -0.2], [1.1, -0.2], [3, 0.8], [3, 1.2], [1.1, 0.2], [-3, 0.2]], "
           "material: core}",
           straight + ", {shape: rectangle, center: [1, 1.2], size: [9, 0.15], angle: 15, material: core}"}) {
    EXPECT_EQ(errors_of(slanted_guide, {"geometry=[" + geometry + "]", plain_source}), "") << geometry;
  }
}

using SlightTilts = CaseTest;

TEST_P(SlightTilts, PassTheirPower) {
  for (const char* polarization : {"polarization=tm", "polarization=te"})
    EXPECT_NEAR(run(slanted_guide, {polarization, "angle=2.5"}).table("port").at("forward")[0], 1, 0.02);
}

INSTANTIATE_ON_TUNED_DEVICES(SlightTilts);

}  // namespace
}  // namespace stencilsim
