#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "solver/case/document.hpp"
#include "solver/geometry/raster/scene.hpp"
#include "solver/geometry/raster/tracing.hpp"
#include "tests/solver/geometry/shape_area.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;

const Mesh walled{{Axis{40, 0.5, -10}, Axis{64, 0.25, -8}}};
const Mesh periodic{{Axis{40, 0.5, -10, true}, Axis{64, 0.25, -8, true}}};

Value read_item(const std::string& yaml) {
  Diagnostics diagnostics;
  const Value root =
      read_document("shapes: [" + yaml + "]", "case.yaml", {},
                    schema::record({schema::required("shapes", shape_list({}), "")}), diagnostics);
  diagnostics.throw_if_failed();
  return root["shapes"].items().front();
}

/// Paints a shape as text, with a line for each row of nodes.
std::string picture(const std::string& yaml, const Mesh& mesh = walled) {
  Diagnostics diagnostics;
  Scene scene(mesh, '.');
  scene.add(read_item(yaml), '#', diagnostics);
  const LabelGrid labels = scene.paint(mesh.extent(), {0, 0}, 2);
  std::string text;
  for (int y = 0; y < mesh.y().cells; ++y, text += '\n') {
    for (int x = 0; x < mesh.x().cells; ++x) text += static_cast<char>(labels(x, y));
  }
  return text;
}

std::string where(const std::string& condition, const Mesh& mesh = walled) {
  return picture("{shape: formula, inside: '" + condition + "'}", mesh);
}

double area_of(const ShapeKind& kind, const std::string& yaml) {
  return area_by_cuts(*kind.read(read_item(yaml), walled));
}

TEST(Shapes, HaveTheirExactAreas) {
  EXPECT_NEAR(area_of(ring_kind(), "{shape: ring, center: [1, 2], radii: [2, 3]}"), 5 * pi, 1e-3);
  EXPECT_NEAR(area_of(ellipse_kind(), "{shape: ellipse, center: [1, 2], radii: [5, 2], angle: 25}"), 10 * pi,
              1e-3);
  EXPECT_NEAR(area_of(polygon_kind(), "{shape: polygon, vertices: [[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]]}"),
              10, 1e-3);
  EXPECT_NEAR(area_of(formula_kind(), "{shape: formula, inside: 'hypot(x, y) < 5'}"), 25 * pi, 2e-3);
}

TEST(Shapes, KeepTheirAreasWhenTracedHoweverThinTheyAre) {
  const auto traced_area = [](const std::string& yaml) {
    Diagnostics diagnostics;
    Scene scene(walled, 0);
    scene.add(read_item(yaml), 1, diagnostics);
    double cells = 0;
    for (const auto& [y, bottom, top, rank] : trace(scene, 0, {0, 64}, 0).trapezoids)
      cells += (y.high - y.low) * std::midpoint(bottom.high - bottom.low, top.high - top.low);
    return cells * walled.cell_area();
  };
  EXPECT_NEAR(traced_area("{shape: rectangle, center: [1, 2], size: [5, 1e-6], angle: 17}"), 5e-6, 1e-12);
  EXPECT_NEAR(traced_area("{shape: rectangle, min: [1, 2.1], max: [3, 2.1 + 1e-7]}"), 2e-7, 1e-13);
  EXPECT_NEAR(traced_area("{shape: ring, center: [1, 2], radii: [3, 3.001]}"), pi * 6.001e-3, 2e-5);
  EXPECT_NEAR(traced_area("{shape: ellipse, center: [1, 2], radii: [5, 2], angle: 25}"), 10 * pi, 5e-4);
}

TEST(Shapes, CoverWhatTheirEquationsDoAndTheirStraightEdges) {
  EXPECT_EQ(picture("{shape: ring, center: [1, 0], radii: [2.5, 5]}"),
            where("(x - 1)^2 + y^2 >= 6.25 and (x - 1)^2 + y^2 < 25"));
  EXPECT_EQ(picture("{shape: ellipse, center: [0, 1], radii: [7, 3], angle: 30}"),
            where("hypot((x * sqrt(3) + y - 1) / 14, ((y - 1) * sqrt(3) - x) / 6) <= 1"));
  EXPECT_EQ(picture("{shape: polygon, vertices: [[-3, -2], [0, 4], [3, -2]]}"),
            where("y >= -2 and y <= 4 - 2 * abs(x)"));
}

TEST(Shapes, OfAFormulaFollowItAtEveryPoint) {
  EXPECT_EQ(std::ranges::count(where("x < 0"), '#'), 20 * 64);
  EXPECT_EQ(std::ranges::count(where("x <= 0"), '#'), 21 * 64);
  EXPECT_EQ(std::ranges::count(where("x == 0 and y == 0"), '#'), 1);
  EXPECT_EQ(where("sqrt(x) < 2"), where("x >= 0 and x < 4"));
}

TEST(Shapes, WrapAroundPeriodicSidesUnlessTheyAreFormulas) {
  EXPECT_EQ(picture("{shape: polygon, vertices: [[8, 7], [12, 7], [12, 9], [8, 9]]}", periodic),
            where("abs(x) >= 8 and abs(y) >= 7"));
  EXPECT_EQ(where("hypot(x - 10, y - 8) < 3", periodic), where("hypot(x - 10, y - 8) < 3"));
}

TEST(Shapes, OfAFormulaRepeatEvenFromOutsideTheGrid) {
  const std::string repeat = ", repeat: {count: [6, 2], step: [[5, 1], [0, -4]]}}";
  EXPECT_EQ(picture("{shape: formula, inside: 'hypot(x + 15, y) < 1.7'" + repeat),
            picture("{shape: circle, center: [-15, 0], radius: 1.7" + repeat));
}

TEST(Shapes, RefuseImpossibleKeys) {
  EXPECT_THROW(picture("{shape: ring, center: [0, 0], radii: [3, 2]}"), InputError);
  EXPECT_THROW(picture("{shape: polygon, vertices: [[0, 0], [1, 1]]}"), InputError);
}

}  // namespace
}  // namespace stencilsim
