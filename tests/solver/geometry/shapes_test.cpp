#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "solver/case/document.hpp"
#include "solver/geometry/raster/scene.hpp"
#include "solver/geometry/raster/slicer.hpp"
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

Scene scene_of(const Value& item) {
  Diagnostics diagnostics;
  Scene scene(walled, 0);
  scene.add(item, 1, diagnostics);
  return scene;
}

double traced_area(const std::string& yaml) {
  const Value item = read_item(yaml);
  const Scene scene = scene_of(item);
  double cells = 0;
  for (std::size_t copy = 0; copy < scene.copies().size(); ++copy) {
    for (const auto& [y, bottom, top, rank] : trace(scene, copy, {0, 64}, 0).trapezoids)
      cells += (y.high - y.low) * std::midpoint(bottom.high - bottom.low, top.high - top.low);
  }
  return cells * walled.cell_area();
}

double sliced_area(const std::string& yaml) {
  const Value item = read_item(yaml);
  const Scene scene = scene_of(item);
  const auto covered = [](const Slice& slice) {
    double length = 0;
    for (double from = 0; const LabelRun run : slice.runs)
      length += run.label * (run.end - std::exchange(from, run.end));
    return length;
  };
  double cells = 0;
  for (int half = 0; half < 128; ++half) {
    const std::vector<Slice> slices = Slicer(scene).slice_half_row(half);
    for (std::size_t i = 1; i < slices.size(); ++i)
      cells += (slices[i].y - slices[i - 1].y) * std::midpoint(covered(slices[i - 1]), covered(slices[i]));
  }
  return cells * walled.cell_area();
}

TEST(Shapes, OfAFormulaKeepFilmsThatLieBetweenItsSamples) {
  // Each is a hundredth of a cell thick, or less.
  for (const auto& [keys, area] :
       {std::pair{"inside: 'abs(x - 1.1) < 0.001 and abs(y) < 4'", 0.016},
        {"inside: 'abs(x) < 4 and y > 1.03 and y < 1.032'", 0.016},
        {"inside: 'abs(x) < 4 and (y - 0.07 - 0.001 * x)^2 < 1e-6'", 0.016},
        {"inside: 'abs(x) < 4 and abs(y - 0.8 * sin(x)) < 0.001'", 0.016},
        {"inside: 'abs(hypot(x - 1, y - 2) - 3) < 0.001'", 0.012 * pi},
        {"inside: 'abs(x) < 4 and abs(y) < 2 and mod(y + 0.3, 1.1) < 0.002'", 4 * 0.016},
        {"inside: 'abs(x) < 4 and abs(y) < 4 and cos(x - 0.1) > cos(0.001)'", 0.016},
        {"inside: 'abs(x) < 4 and abs(y) < 0.001', repeat: {count: [1, 3], step: [0, 1.03]}", 3 * 0.016}}) {
    const std::string yaml = fmt::format("{{shape: formula, {}}}", keys);
    EXPECT_NEAR(traced_area(yaml) / area, 1, 0.02) << keys;
    // The trapezoidal rule is rough at the crest of a curved film.
    EXPECT_NEAR(sliced_area(yaml) / area, 1, 0.1) << keys;
  }
}

TEST(Shapes, KeepTheirAreasWhenTracedHoweverThinTheyAre) {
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
