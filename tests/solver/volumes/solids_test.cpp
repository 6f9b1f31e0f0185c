// Solids, arrays and windows on 3D grids, and what is refused there.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/dispatch.hpp"
#include "solver/geometry/arrays/array_axes.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;

const std::string heated_box = R"(model: equations
grid: {size: [20, 18, 16], spacing: [0.5, 0.6, 0.4], center: [0.03, 0.07, 0.11]}
fields: {u: {rate: lap(u)}}
monitors: [{type: values, count: 2, of: {mass: integral(u), volume: integral(1), peak: maximum(u)}}]
snapshots: none
time: {end: 1}
)";

Results run_heated(const Overrides& overrides) {
  return run_in_memory(read_for_cpu(heated_box, overrides), *open_device(DeviceKind::cpu, {.threads = 2}));
}

TEST(Solids, HaveTheirVolumesAndAreas) {
  constexpr double pi = std::numbers::pi;
  const auto expect_measures = [](const std::string& solid, double volume, double area,
                                  const std::string& sides = "no-flux") {
    const Table values = run_heated({"domain=[" + solid + "]", "boundary=" + sides,
                                     "fields.u.boundary={domain: {flux: 1}}", "time.end=0.01"})
                             .table("values");
    EXPECT_NEAR(values.at("volume")[0] / volume, 1, 0.03) << solid;
    EXPECT_NEAR(values.at("mass")[1] / 0.01 / area, 1, 0.04) << solid;
  };
  expect_measures("{shape: sphere, center: [0, 0, 0], radius: 6}", 288 * pi, 144 * pi);
  expect_measures("{shape: sphere, center: [10, 9, -8], radius: 6}", 288 * pi, 144 * pi, "periodic");
  expect_measures("{shape: formula, inside: x^2 + y^2 + z^2 < 36}", 288 * pi, 144 * pi);
  expect_measures("{shape: cylinder, from: [-4, -2, -4], to: [4, 2, 4], radius: 4}", 192 * pi, 128 * pi);
  expect_measures("{shape: box, min: [-7.1, -6, -5.9], max: [6.9, 6, 6.1]}", 2016, 960);
  expect_measures("{shape: circle, center: [0, 0], radius: 5, z: [-6, 6]}", 300 * pi, 170 * pi);
  expect_measures(
      "{shape: sphere, center: [0, 0, -4], radius: 3.6 - k / 2, repeat: {count: [1, 1, 2], step: 8}}",
      4 * pi / 3 * (std::pow(3.6, 3) + std::pow(3.1, 3)), 4 * pi * (3.6 * 3.6 + 3.1 * 3.1));
}

TEST(Solids, KeepTheirAreasAtCornersAndWhenThin) {
  const auto area_of = [](const std::string& solid) {
    return run_heated({"grid={size: [12, 12, 12], spacing: 0.5}", "domain=[{" + solid + "}]",
                       "fields.u.boundary={domain: {flux: 1}}", "time.end=0.01"})
               .table("values")
               .at("mass")[1] /
           0.01;
  };
  EXPECT_NEAR(area_of("shape: box, min: [4, 4, 4], max: [8, 8, 8]"), 96, 1e-9);
  EXPECT_NEAR(area_of("shape: box, min: [4.2, 4.2, 4.2], max: [8.2, 8.2, 8.2]"), 96, 0.1);
  EXPECT_NEAR(area_of("shape: box, min: [4, 4.3, 4.1], max: [8, 8.3, 8.1]"), 96, 0.3);
  for (const double half : {0.01, 0.1, 0.25}) {
    EXPECT_NEAR(area_of(fmt::format(
                    "shape: formula, subtract: true, inside: abs(z - 2 - 0.3 * x - 0.4 * y) < {}", half)) /
                    (288 * std::sqrt(1.25)),
                1, 0.015)
        << half;
  }
}

TEST(Solids, AsThinWallsLetNothingThrough) {
  const auto expect_tight = [](const std::string& wall, const std::string& side) {
    for (const char* energy : {"wall_energy=0", "wall_energy={domain: u^2 / 100}"}) {
      const Table values =
          run_heated({"domain=[{subtract: true, " + wall + "}]", "energy=grad2(u)", energy,
                      fmt::format("fields.u.initial={} < -1", side),
                      fmt::format("monitors.0.of={{beyond: maximum(u * ({} > 0.1))}}", side)})
              .table("values");
      EXPECT_EQ(values.at("beyond")[1], 0) << wall << energy;
    }
  };
  expect_tight("shape: box, min: [-inf, -inf, 0.01], max: [inf, inf, 0.02]", "z");
  expect_tight("shape: box, min: [-inf, 0.01, -inf], max: [inf, 0.02, inf]", "y");
  expect_tight("shape: formula, inside: abs(z) < 0.005", "z");
  expect_tight("shape: formula, inside: abs(x + 0.3 * y - 0.5 * z) < 0.01", "x + 0.3 * y - 0.5 * z");
  expect_tight("shape: cylinder, from: [0, 0, 0], to: [0.01, 0.02, 0.03], radius: 40",
               "(x + 2 * y + 3 * z) / 3");
  expect_tight("shape: cylinder, from: [0, 0, 0], to: [0, 0.02, 0.01], radius: 40", "y + z / 2");
}

TEST(Solids, AWindowOfNoThicknessHoldsTheNearestPlane) {
  const Results results = run_heated(
      {"fields.u.initial=x + 100 * z", "snapshots={times: [0], min: [-inf, 2, -inf], max: [inf, 2, inf]}"});
  const Frame frame = results.frame("u", 0);
  ASSERT_THAT(frame.y, testing::ElementsAre(testing::DoubleNear(2, 0.3)));
  ASSERT_EQ(frame.values.size(), 40 * 40);
  EXPECT_NEAR(frame.values.back() - frame.values.front(), 39 * (0.5 + 100 * 0.4), 1e-9);
}

TEST(Solids, AVolumeIsTurnedByTheNamesAndCoordinatesOfItsAxes) {
  Pixels stored{{4, 2 * 3}, std::vector<double>(24), {}, 2};
  std::iota(stored.values.begin(), stored.values.end(), 0);
  EXPECT_EQ(oriented_volume(stored, false, {}, {}).values, stored.values);
  // As [x, z, y], with z falling.
  const Pixels turned = oriented_volume(stored, false, {{{"x"}, {"z_um", {3, 2, 1}}, {"y"}}}, {});
  EXPECT_THAT(std::tuple(turned.extent.width, turned.extent.height, turned.planes),
              testing::FieldsAre(2, 12, 3));
  EXPECT_EQ(turned(1, 0 * 4 + 3), stored(3, 1 * 3 + 2));
  EXPECT_THROW(oriented_volume(stored, false, {{{"time"}, {"y"}, {"x"}}}, {}), ArrayFileError);
}

TEST(Solids, ACubeIsTurnedByItsMeshgrid) {
  // numpy's meshgrid gives [y, x, z] by default, and a cube's lengths do not show that.
  Pixels stored{{2, 2 * 2}, {0, 4, 1, 5, 2, 6, 3, 7}, {}, 2};
  const auto grid = [](const char* name, std::vector<double> points) {
    return volume_coordinate({name, {2, 2, 2}}, {{2, 2 * 2}, std::move(points), {}, 2});
  };
  const std::vector beside{grid("X", {0, 0, 1, 1, 0, 0, 1, 1}), grid("Y", {0, 0, 0, 0, 1, 1, 1, 1}),
                           grid("Z", {0, 1, 0, 1, 0, 1, 0, 1})};
  EXPECT_THAT(oriented_volume(stored, false, {}, beside).values,
              testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST(Solids, WhatDoesNotSuitTheGridsAxesIsRefusedByName) {
  const auto in_2d = [](const std::string& change) {
    return errors_of(heated_box, {"grid={cells: 8, spacing: 1}", "boundary=no-flux", change});
  };
  for (const char* change : {"domain=[{shape: sphere, center: [1, 1, 1], radius: 2}]",
                             "domain=[{shape: circle, center: [1, 1], radius: 2, z: [0, 1]}]",
                             "domain=[{shape: formula, inside: z > 1}]", "boundary.z=periodic",
                             "fields.u.boundary={z: {value: 1}}", "monitors=[{type: profile, along: z}]"})
    EXPECT_THAT(in_2d(change), HasSubstr("needs a 3D grid")) << change;
  for (const char* change : {"fields.u.velocity=[1, 1, 1]", "grid.origin=[0, 0, 0]",
                             "snapshots={min: [0, 0, 0]}", "monitors=[{type: probe, position: [1, 1, 1]}]"})
    EXPECT_THAT(in_2d(change), HasSubstr("has 3 items, but the grid is 2D")) << change;
  EXPECT_THAT(in_2d("fields.u.rate=z"), HasSubstr("'z' needs three dimensions"));
  for (const char* change : {"fields.u.velocity=[1, 1]", "grid.center=[0, 0]", "snapshots={min: [0, 0]}"})
    EXPECT_THAT(errors_of(heated_box, {change}), HasSubstr("has 2 items, but the grid is 3D")) << change;
  EXPECT_THAT(errors_of("params: {z: 1}\n" + heated_box), HasSubstr("rename the param"));
  EXPECT_THAT(
      errors_of("model: fdtd\nunits: normalized\ngrid: {cells: [9, 9, 9], spacing: 1}\ntime: {end: 1}\n"),
      HasSubstr("2D only"));
}

TEST(Solids, EachCopyOfAShapeHasItsOwnValue) {
  const auto mass_of = [](const std::string& grid, const std::string& shape) {
    return run_heated({"grid=" + grid, "fields.u.initial={value: 0, shapes: [{" + shape + "}]}"})
        .table("values")
        .at("mass")[0];
  };
  EXPECT_EQ(mass_of("{cells: [8, 8, 8], spacing: 1}",
                    "shape: box, min: [0, 0, 0], max: [2, 2, 2], value: 1 + i + 10 * k, "
                    "repeat: {count: [2, 1, 2], step: 4}"),
            8 * (1 + 2 + 11 + 12));
  EXPECT_EQ(
      mass_of("{cells: [8, 8], spacing: 1}",
              "shape: rectangle, min: [0, 0], max: [2, 2], value: 1 + j, repeat: {count: [2, 2], step: 4}"),
      4 * (1 + 1 + 2 + 2));
}

TEST(Solids, AShapeOfTheWrongDimensionsPointsToItsCounterpart) {
  EXPECT_THAT(errors_of(heated_box, {"domain=[{shape: circle, center: [1, 1, 1], radius: 2}]"}),
              HasSubstr("'circle' is a 2D shape. On a 3D grid, use 'sphere' or 'cylinder'"));
  EXPECT_THAT(errors_of(heated_box, {"domain=[{shape: rectangle, center: [1, 1], size: [2, 2, 2]}]"}),
              HasSubstr("use 'box'"));
  EXPECT_THAT(errors_of(heated_box,
                        {"grid={cells: 8, spacing: 1}", "domain=[{shape: box, min: [1, 1], max: [2, 2]}]"}),
              HasSubstr("'box', unlike 'rectangle', needs a 3D grid"));
}

TEST(Solids, AParamMayBeCalledZOnA2dGrid) {
  EXPECT_EQ(errors_of("model: cahn-hilliard\nparams: {z: 2}\ngrid: {cells: 8, spacing: 0.5}\nkappa: "
                      "1\ninitial: sin(x) / z\n"
                      "domain: [{shape: formula, inside: x > z}]\ntime: {end: 1}\n"),
            "");
}

}  // namespace
}  // namespace stencilsim
