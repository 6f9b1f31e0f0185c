#include "solver/pictures/maps.hpp"

#include <gmock/gmock.h>

#include "solver/pictures/borders.hpp"

namespace stencilsim::pictures {
namespace {

TEST(Map, ThinsOnlyLargeGrids) {
  EXPECT_EQ(thinned_for_map({0, 0, 1, {600, 5}}).stride, 1);
  for (const Extent grid : {Extent{8192, 8192}, Extent{longest_side, 5}, Extent{3, 100'000}}) {
    const Window window = thinned_for_map({0, 0, 1, grid});
    EXPECT_LE(window.points.cells(), 1'000'000);
    EXPECT_LT((window.points.width - 1) * window.stride, grid.width);
    EXPECT_GE(window.points.width * window.stride, grid.width);
    EXPECT_LT(std::max(window.points.width, window.points.height), 32'768) << "the most that Cairo takes";
  }
}

TEST(Map, BordersFollowACircle) {
  Sketch sketch{{41, -2, 0.1}, {41, -2, 0.1}};
  for (int y = -20; y <= 20; ++y) {
    for (int x = -20; x <= 20; ++x) sketch.labels.push_back(std::hypot(x - 3, y) < 12.3 ? 1 : 0);
  }
  const std::vector<Point> ends = borders_of(sketch);
  double length = 0;
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    EXPECT_NEAR(std::hypot(ends[i][0] - 0.3, ends[i][1]), 1.23, 0.05);
    length += std::hypot(ends[i + 1][0] - ends[i][0], ends[i + 1][1] - ends[i][1]);
  }
  EXPECT_NEAR(length, 6.283 * 1.23, 0.25);
}

TEST(Map, ShowsAFaintPatternOfPermittivitiesUnderAField) {
  Sketch sketch{{5, 0, 1}, {1, 0, 1}};
  sketch.areas = {{"soil"}, {"pec", conductor_colour}};
  sketch.labels = {0, 0, 0, 0, 1};
  sketch.plane = {{"epsilon", "1"}, {1, 6, 6.1, 80, NAN}};
  const Panel panel = field_panel(sketch, {{"ez", "1"}, std::vector<double>(5)}, FieldKind::wave);
  const std::vector<Colour>& pixels = panel.raster.value().pixels;
  EXPECT_EQ(pixels[0], white);
  for (int i = 1; i < 4; ++i) EXPECT_GT(pixels[i - 1] % 256, pixels[i] % 256 + 20) << i;
  EXPECT_EQ(pixels[4], conductor_colour);
}

TEST(Shading, DivergesAroundZeroForSignedFields) {
  const auto bar = [](const std::vector<double>& values, FieldKind kind) {
    return colour_bar_for(values, "c", "1", kind);
  };
  EXPECT_EQ(bar({-1, 3, NAN}, FieldKind::plain)(0), white);
  EXPECT_EQ(bar({1, 3}, FieldKind::wave)(0), white);
  EXPECT_EQ(bar({0, 0}, FieldKind::wave)(0), white);
  EXPECT_EQ(bar({-0.01, 1}, FieldKind::plain).map, &ColourMap::sequential());
  EXPECT_EQ(bar({1, 3}, FieldKind::plain)(NAN), blank);
}

TEST(Shading, LetsNoSourceOutshineAWave) {
  std::vector<double> values(10'000, 1);
  values[5] = 100;
  const ColourBar bar = colour_bar_for(values, "ez", "1", FieldKind::wave);
  EXPECT_NEAR(bar.ruler.last, 1, 0.2);
  EXPECT_THAT(bar.is_exceeded, testing::ElementsAre(false, true));
}

}  // namespace
}  // namespace stencilsim::pictures
