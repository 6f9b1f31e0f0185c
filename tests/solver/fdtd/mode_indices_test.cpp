// The modes monitor, against the dispersion relations of slabs and of a metal's surface.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using ModeIndices = CaseTest;

const std::string unlit_slab = R"(model: fdtd
units: normalized
params: {angle: 0}
grid: {size: [1.6, 9], spacing: 0.02, center: [0, 0]}
materials: {core: {epsilon: 3.5, lorentz: [{strength: 0.4, frequency: 0.95}]}}
geometry: [{shape: rectangle, center: [0, 0.013], size: [30, 1], angle: angle, material: core}]
monitors: [{type: modes, from: [0, -4], to: [0, 4], frequencies: 0.5, orders: [0, 1, 4]}]
snapshots: none
time: {steps: 1}
)";

TEST_P(ModeIndices, AreThoseOfADispersiveSlabAtAnyTilt) {
  for (const bool is_tm : {true, false}) {
    for (const char* angle : {"angle=0", "angle=-17", "angle=45"}) {
      const Table table =
          run(unlit_slab, {is_tm ? "polarization=tm" : "polarization=te", angle}).table("modes");
      ASSERT_EQ(table.at("order"), (Column{0, 1}));
      for (const int order : {0, 1}) {
        const auto cycles = [&](double f) {
          return exact::slab_wavenumber(f, std::sqrt(3.5 + 0.4 / (1 - std::pow(f / 0.95, 2))), order, is_tm) /
                 (2 * pi);
        };
        EXPECT_NEAR(table.at("index")[order], cycles(0.5) / 0.5, 1.5e-3) << is_tm << angle;
        EXPECT_NEAR(table.at("group_index")[order], (cycles(0.505) - cycles(0.495)) / 0.01, 1e-2)
            << is_tm << angle;
      }
    }
  }
}

TEST_P(ModeIndices, AreThoseOfASurfacePlasmon) {
  for (const char* angle : {"angle=0", "angle=25"}) {
    const Table table =
        run(unlit_slab, {"polarization=te", angle, "materials.core={drude: [{frequency: 1.2, damping: 0}]}",
                         "monitors.0.orders=0", "geometry.0.center=[0, -5]", "geometry.0.size=[90, 10]"})
            .table("modes");
    const auto index = [](double f) { return std::sqrt(1 - 1 / (2 - std::pow(1.2 / f, 2))); };
    EXPECT_NEAR(table.at("index").at(0), index(0.5), 5e-3) << angle;
    EXPECT_NEAR(table.at("group_index").at(0), (0.501 * index(0.501) - 0.499 * index(0.499)) / 0.002, 0.02)
        << angle;
  }
}

INSTANTIATE_ON_TUNED_DEVICES(ModeIndices);

TEST(ModeIndexKeys, AreChecked) {
  EXPECT_THAT(warnings_of(unlit_slab, {"monitors.0.orders=4"}), HasSubstr("finds no guided mode"));
  EXPECT_THAT(warnings_of(unlit_slab, {"monitors.0.to=[0, 0.7]"}), HasSubstr("cuts off the tails"));
  EXPECT_THAT(errors_of(unlit_slab, {"monitors.0.orders=[1, 1]"}), HasSubstr("twice"));
}

}  // namespace
}  // namespace stencilsim
