#include "solver/pictures/map_sheets.hpp"

#include <gmock/gmock.h>

namespace stencilsim::pictures {
namespace {

using testing::ElementsAre;

const Sketch two_points{{2, 0, 1}, {1, 0, 1}};

Plane plane(const std::string& name, double left, double right) { return {{name, "1"}, {left, right}}; }

TEST(FieldSheet, GivesEachFieldItsOwnScale) {
  const Figure figure = field_sheet(two_points, {plane("u", 1, 2), plane("v", 10, 30), plane("still", 4, 4)},
                                    FieldKind::plain, "t = 1");
  ASSERT_EQ(figure.panels.size(), 3U);
  const ColourMap& map = ColourMap::sequential();
  EXPECT_EQ(figure.panels[1].title, "v");
  EXPECT_EQ(figure.panels[1].bar.value().ruler.last, 30);
  EXPECT_THAT(figure.panels[0].raster.value().pixels, ElementsAre(map(0), map(1)));
  EXPECT_THAT(figure.panels[2].raster.value().pixels, ElementsAre(map(0.5), map(0.5)));
}

TEST(FieldSheet, LeavesALoneFieldTheWholeFigure) {
  const Figure figure = field_sheet(two_points, {plane("c", 1, 2)}, FieldKind::plain, "t = 1");
  EXPECT_EQ(figure.title, "c at t = 1");
  EXPECT_FALSE(figure.tile);
  EXPECT_EQ(figure.panels.at(0).bar.value().ruler.label, "c");
}

TEST(FieldSheet, OutlinesTheDomainInEachPanel) {
  const Figure figure =
      field_sheet(two_points, {plane("u", 1, NAN), plane("v", 5, NAN)}, FieldKind::plain, "");
  for (const Panel& panel : figure.panels) EXPECT_FALSE(panel.curves.at(0).points.empty());
  EXPECT_LT(figure.panels.at(1).bar.value().ruler.last, 6);
}

TEST(FieldSheet, TakesFewPointsOfManyLargeFields) {
  const Window grid{0, 0, 1, {40'000, 40'000}};
  EXPECT_LT(64 * thinned_for_sheet(grid, 64).points.cells(), 3'000'000);
  EXPECT_GT(thinned_for_sheet(grid, 64).points.width, 140);
}

TEST(FrameStrip, ChoosesEvenlySpacedFrames) {
  EXPECT_THAT(strip_choice(0), ElementsAre());
  EXPECT_THAT(strip_choice(1), ElementsAre(0));
  EXPECT_THAT(strip_choice(3), ElementsAre(0, 1, 2));
  EXPECT_THAT(strip_choice(8), ElementsAre(0, 1, 3, 4, 6, 7));
  EXPECT_THAT(strip_choice(51), ElementsAre(0, 10, 20, 30, 40, 50));
}

TEST(FrameStrip, SharesAScaleAlongEachRow) {
  const Figure figure = frame_strip(
      two_points,
      {{"t = 0", {plane("u", 0, 1), plane("v", 7, 9)}}, {"t = 5", {plane("u", 1, 2), plane("v", 8, 8)}}},
      FieldKind::plain, "");
  ASSERT_EQ(figure.panels.size(), 4U);
  EXPECT_EQ(figure.columns, 2);
  const ColourMap& map = ColourMap::sequential();
  EXPECT_THAT(figure.panels[0].raster.value().pixels, ElementsAre(map(0), map(0.5)));
  EXPECT_THAT(figure.panels[1].raster.value().pixels, ElementsAre(map(0.5), map(1)));
  EXPECT_THAT(figure.panels[2].raster.value().pixels, ElementsAre(map(0), map(1)));
  EXPECT_EQ(figure.panels[1].title, "t = 5");
  EXPECT_FALSE(figure.panels[2].bar);
  EXPECT_EQ(figure.panels[3].bar.value().ruler.label, "v");
}

}  // namespace
}  // namespace stencilsim::pictures
