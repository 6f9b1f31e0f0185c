// Ports and mode sources on guides that do not cross them at a right angle.
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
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

TEST(TiltedGuides, AreRefusedWhereTheyHaveNoModeOnTheLine) {
  EXPECT_THAT(errors_of(slanted_guide, {"angle=55", "geometry.0.center=[1, 0]", plain_source}),
              AllOf(HasSubstr("monitors.0"), HasSubstr("tilted by about 55 degrees"), HasSubstr("along x")));
  EXPECT_THAT(errors_of(slanted_guide,
                        {"geometry=[{shape: ring, center: [0, -1.7], radii: [1.8, 2.2], material: core}]",
                         plain_source, "monitors.0.from=[1, -1]"}),
              HasSubstr("bends there"));
  EXPECT_THAT(errors_of(slanted_guide, {"angle=20", "boundary={x: pml, y: periodic}",
                                        "sources.0.from=[-1, -2]", "sources.0.to=[-1, 2]"}),
              HasSubstr("cannot span a whole period"));
  EXPECT_THAT(
      errors_of(slanted_guide, {"angle=20", "polarization=te", "materials.core.index=[2.8, 2.6, 2.7]"}),
      HasSubstr("anisotropic"));
  EXPECT_THAT(errors_of(slanted_guide,
                        {"geometry=[{shape: rectangle, center: [1, -0.8], size: [9, 0.25], material: core},"
                         "{shape: rectangle, center: [1, 0.7], size: [3, 0.2], angle: 15, material: core}]",
                         "monitors.0.orders=[0, 1]", plain_source}),
              HasSubstr("tilted against each other"));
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

using TiltedModes = CaseTest;

TEST_P(TiltedModes, PassTheirPowerWhateverTheGuideIsMadeOf) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    for (Overrides overrides :
         {Overrides{"angle=2.5"}, Overrides{"angle=-25"}, Overrides{"angle=2", "width=2"},
          Overrides{"angle=8", "materials.core.index=1.7", "width=1.2"},
          Overrides{"angle=18", "background=pec", "width=0.8"}}) {
      overrides.emplace_back(polarization);
      const Table port = run(slanted_guide, overrides).table("port");
      EXPECT_NEAR(port.at("forward")[0], 1, 0.01) << testing::PrintToString(overrides);
    }
  }
}

/// Downward and to the left, from a line between two rows.
const std::string steep_slab = R"(model: fdtd
units: normalized
grid: {size: [9, 4], spacing: [0.04, 0.025], center: [0, 0]}
pml: {thickness: 0.9}
materials: {core: {index: 2}}
geometry: [{shape: rectangle, center: [0.1, 0], size: [30, 1], angle: 55, material: core}]
sources:
  - {type: mode, from: [-2.4, 0.81], to: [3.5, 0.81], direction: -y, order: 1, amplitude: 2,
     waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.3}}
monitors:
  - {type: port, from: [-3.5, -0.607], to: [2.5, -0.607], frequencies: &band [0.5, 0.47, 0.53], orders: [1, 0]}
  - {name: part, type: port, from: [-3.5, -0.607], to: [2.5, -0.607], frequencies: *band, orders: 1, relative_to: source}
snapshots: none
time: {end: 70}
)";

TEST_P(TiltedModes, KeepTheirOrderAndHaveTheirPhaseAtTheirCentre) {
  using std::numbers::pi;
  for (const bool is_tm : {true, false}) {
    const Results results = run(steep_slab, {is_tm ? "polarization=tm" : "polarization=te"});
    const Table port = results.table("port");
    EXPECT_NEAR(port.at("backward")[0], 4, 0.03) << is_tm;
    for (std::size_t f = 0; f < 3; ++f) {
      const double advance = exact::slab_wavenumber(port.at("frequency")[2 * f], 2, 1, is_tm) *
                             (0.81 + 0.607) / std::sin(55 * pi / 180);
      EXPECT_NEAR(std::remainder(port.at("backward_phase")[2 * f] - advance * 180 / pi, 360), 0, 1.5)
          << is_tm << f;
      EXPECT_NEAR(results.table("part").at("backward")[f], 1, 0.01) << is_tm << f;
      EXPECT_LT(port.at("backward")[2 * f + 1] + port.at("forward")[2 * f], 4e-3) << is_tm << f;
    }
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

INSTANTIATE_ON_TUNED_DEVICES(TiltedModes);

}  // namespace
}  // namespace stencilsim
