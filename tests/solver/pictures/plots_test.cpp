#include "solver/pictures/plots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "solver/output/csv_reader.hpp"
#include "solver/output/digest.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim::pictures {
namespace {

using testing::ElementsAre;
using testing::Field;

const Chart trace_chart{Chart::Kind::trace, {{"time"}, "s"}, {{{"ez"}, "V/m"}}};
const Chart power_chart{Chart::Kind::spectrum, {{"frequency"}}, {{{"power"}}}};
const Chart modes_chart{Chart::Kind::modes, {{"frequency"}}, {{{"q"}, "1", true}}};

const Chart profile_chart{Chart::Kind::spectrum, {{"x"}}, {{{"value"}}}, ChartAxis{{"time"}}};
const Quantity seed_key{"seed", "1"};

Figure figure_of(const std::string& csv, const Chart& chart, const std::vector<Quantity>& keys = {}) {
  const Scratch scratch;
  return plot_of(StoredTable(scratch.write("table.csv", csv)), "title", chart, keys);
}

Panel panel_of(const std::string& csv, const Chart& chart, const std::vector<Quantity>& keys = {}) {
  return figure_of(csv, chart, keys).panels.at(0);
}

std::vector<std::string> digest(const std::string& csv, const Chart& chart) {
  const Scratch scratch;
  return digest_of(StoredTable(scratch.write("table.csv", csv)), chart);
}

TEST(Plot, ThinsALongTraceAndKeepsItsSpikes) {
  std::string csv = "time,ez\n";
  for (int i = 0; i < 50'000; ++i)
    csv += fmt::format("{},{}\n", i, i == 12'345 ? 7 : (i == 12'346 ? -9 : i % 2));
  const std::vector<Point> points = panel_of(csv, trace_chart).curves.at(0).points;
  EXPECT_LE(points.size(), 2000U);
  EXPECT_THAT(points, testing::IsSupersetOf({Point{12'345, 7}, Point{12'346, -9}}));
  EXPECT_TRUE(std::ranges::is_sorted(points));
}

TEST(Plot, SortsRowsAndLeavesGaps) {
  const Panel panel = panel_of("frequency,power\n3,30\n1,10\n2,inf\n4,40\n", power_chart);
  EXPECT_THAT(panel.curves.at(0).points,
              ElementsAre(Point{1, 10}, ElementsAre(2, testing::IsNan()), Point{3, 30}, Point{4, 40}));
  EXPECT_LT(panel.y.last, 50);
}

TEST(Plot, AddsDecibelsAndLeavesOutThePhaseOfAFaintWave) {
  Chart chart{Chart::Kind::spectrum, {{"frequency"}}, {{{"power"}}, {{"phase"}, "°"}}};
  chart.powers = {{"power"}, {"phase"}, true};
  const std::string csv = "frequency,power,phase\n1,0.1,30\n2,1e-3,40\n3,1e-10,50\n";
  const auto near = [](double y) { return ElementsAre(testing::_, testing::DoubleNear(y, 1e-9)); };
  const Figure figure = figure_of(csv, chart);
  EXPECT_THAT(figure.panels.at(1).curves.at(0).points, ElementsAre(near(-10), near(-30), near(-80)));
  EXPECT_THAT(figure.panels.at(2).curves.at(0).points,
              ElementsAre(near(30), near(40), ElementsAre(3, testing::IsNan())));
  chart.powers.are_ratios = false;
  EXPECT_THAT(figure_of(csv, chart).panels.at(1).curves.at(0).points,
              ElementsAre(near(0), near(-20), near(-80)));
}

TEST(Plot, UncoversAFaintEchoBehindTheDirectWave) {
  std::string csv = "index,x,time,ez\n";
  for (int x = 0; x < 10; ++x) {
    for (int t = 0; t <= 1000; ++t) {
      const double echo = x == 0 ? 1e-4 * std::exp(-std::pow(t / 30.0 - 20, 2)) : 0;
      csv += fmt::format("{0},{0},{1},{2}\n", x, t, std::sin(t / 7.0) * std::exp(-t / 100.0) + echo);
    }
  }
  Chart chart = trace_chart;
  chart.has_echoes = true;
  const Panel echoes = figure_of(csv, chart, {{"x", "1"}}).panels.at(1);
  EXPECT_NEAR(echoes.bar.value().ruler.last, 0.9 * 0.6 * 1e-4, 5e-6);
  const Raster& raster = echoes.raster.value();
  EXPECT_EQ(raster.pixels.at(raster.size.width * 300), ColourMap::diverging()(1));
  EXPECT_EQ(raster.pixels.at(raster.size.width * 10), white);
}

TEST(Plot, SaysWhenThereIsNothingToSee) {
  for (const Chart& chart : {power_chart, modes_chart}) {
    EXPECT_EQ(panel_of("frequency,power,q\n", chart).remark, "no values");
    EXPECT_EQ(panel_of("frequency,power,q\n1,nan,nan\n", chart).remark, "no values");
    EXPECT_EQ(panel_of("frequency,power,q\n1,2,3\n", chart).remark, "");
  }
}

TEST(Plot, IsLogarithmicOnlyWhereThatFits) {
  const Chart chart{Chart::Kind::history, {{"time"}}, {{{"length"}, "1", true}}};
  const auto axes = [&](const char* rows) {
    const Panel panel = panel_of(std::string("time,length\n") + rows, chart);
    return std::pair(panel.x.logarithmic, panel.y.logarithmic);
  };
  EXPECT_EQ(axes("1,1\n10,2\n100,4\n"), std::pair(true, true));
  EXPECT_EQ(axes("1,1\n50,2\n100,4\n"), std::pair(false, false));
  EXPECT_EQ(axes("0,0\n1,1\n2,1e-6\n"), std::pair(false, true));
  EXPECT_EQ(axes("0,-1\n1,1\n2,1e-6\n"), std::pair(false, false));
}

TEST(Plot, ShowsAnInfiniteQAtTheTop) {
  const Panel panel = panel_of("frequency,q\n1,50\n2,inf\n", modes_chart);
  EXPECT_THAT(panel.curves.at(0).points, ElementsAre(Point{1, 50}));
  EXPECT_THAT(panel.curves.at(1).points, ElementsAre(ElementsAre(2, testing::Gt(50))));
}

TEST(SweepPlot, MakesAnImageOfTraces) {
  const Panel panel =
      panel_of("index,at,time,ez\n0,5,0,1\n0,5,1,0\n1,3,0,0\n1,3,1,-1\n", trace_chart, {{"at", "m"}});
  const Raster& image = panel.raster.value();
  EXPECT_EQ(image.from, (Point{2, 0}));
  EXPECT_EQ(image.to, (Point{6, 1}));
  EXPECT_GT(panel.y.first, panel.y.last);
  const ColourMap& map = ColourMap::diverging();
  const int width = image.size.width;
  EXPECT_THAT((std::array{image.pixels.front(), image.pixels[width - 1], image.pixels.end()[-width],
                          image.pixels.back()}),
              ElementsAre(white, map(1), map(0), white));
}

TEST(SweepPlot, PutsSingleRowsAgainstTheLastKey) {
  // A key may be called like a column, and its values may be any text.
  const Panel panel = panel_of(R"(index,frequency,kind,frequency,power
0,1,"[1, ""a""]",9,10
1,1,pec,9,11
2,2,"[1, ""a""]",9,20
3,2,pec,9,21
)",
                               power_chart, {{"frequency", "Hz"}, {"kind", "1"}});
  EXPECT_THAT(panel.x.names, ElementsAre(R"([1, "a"])", "pec"));
  EXPECT_THAT(panel.curves.at(1).points, ElementsAre(Point{0, 20}, Point{1, 21}));
  EXPECT_THAT(panel.legend, ElementsAre(Field(&LegendEntry::text, "frequency = 1 Hz"),
                                        Field(&LegendEntry::text, "frequency = 2 Hz")));
}

TEST(SweepPlot, ShowsSomeOfManyCurvesWithAColourBar) {
  std::string csv = "index,r,frequency,power\n";
  for (int run = 0; run < 1000; ++run) csv += fmt::format("{0},{0},1,0\n{0},{0},2,{0}\n", run);
  const Panel panel = panel_of(csv, power_chart, {{"r", "1"}});
  EXPECT_THAT(panel.curves.size(), testing::AllOf(testing::Ge(20U), testing::Le(50U)));
  EXPECT_EQ(panel.curves.front().points.back(), (Point{2, 0}));
  EXPECT_EQ(panel.curves.back().points.back(), (Point{2, 999}));
  EXPECT_EQ(panel.curves.back().pen.colour, panel.bar.value()(999));
}

TEST(SweepPlot, ScattersModesAgainstTheKey) {
  const Panel panel =
      panel_of("index,k,frequency,q\n0,0,3,10\n0,0,4,inf\n1,0.5,5,1000\n", modes_chart, {{"k", "1"}});
  std::vector<Point> dots;
  for (const Curve& curve : panel.curves) dots.push_back(curve.points.at(0));
  EXPECT_THAT(dots, ElementsAre(Point{0, 3}, Point{0, 4}, Point{0.5, 5}));
  EXPECT_EQ(panel.bar.value().ruler.label, "q");
}

TEST(SweepPlot, GivesManyColumnsSmallPanelsAndOneLegend) {
  std::vector<std::string> columns{"time"};
  for (int i = 1; i <= 20; ++i) columns.push_back(fmt::format("u{}", i));
  const std::string csv =
      fmt::format("index,r,{0}\n0,1,0{1}\n0,1,1{1}\n1,2,0{1}\n1,2,1{1}\n", fmt::join(columns, ","),
                  fmt::format(",{}", fmt::join(std::vector(20, 1), ",")));
  const Figure figure = figure_of(csv, plain_chart(columns), {{"r", "1"}});
  EXPECT_TRUE(figure.tile);
  EXPECT_EQ(figure.columns, 5);
  EXPECT_EQ(figure.panels.at(19).title, "u20");
  EXPECT_EQ(std::ranges::count_if(figure.panels, [](const Panel& panel) { return !panel.legend.empty(); }),
            1);
  EXPECT_EQ(std::ranges::count(figure.panels, true, &Panel::labels_x), 5);
}

TEST(SweepPlot, ComparesProfilesAtTheirLastTimes) {
  const Figure figure = figure_of("index,r,time,x,value\n0,1,0,0,9\n0,1,0,1,9\n0,1,2,0,1\n0,1,2,1,2\n1,2,0,0,"
                                  "9\n1,2,0,1,9\n1,2,3,0,3\n1,2,3,1,4\n",
                                  profile_chart, {{"r", "1"}});
  EXPECT_THAT(figure.panels.at(0).curves,
              ElementsAre(Field(&Curve::points, ElementsAre(Point{0, 1}, Point{1, 2})),
                          Field(&Curve::points, ElementsAre(Point{0, 3}, Point{1, 4}))));
  EXPECT_EQ(figure.title, "title at each run's last time");
}

TEST(SeedPlot, DrawsTheMeanWithinAStandardDeviation) {
  const Figure figure =
      figure_of("index,seed,time,ez\n0,1,0,1\n0,1,1,10\n1,2,0,2\n1,2,1,20\n2,3,0,3\n2,3,1,30\n", trace_chart,
                {seed_key});
  const Panel& panel = figure.panels.at(0);
  ASSERT_EQ(panel.curves.size(), 2U);
  EXPECT_EQ(panel.curves[0].pen.style, Pen::Style::veil);
  EXPECT_THAT(panel.curves[0].points, ElementsAre(Point{0, 3}, Point{1, 30}, Point{1, 10}, Point{0, 1}));
  EXPECT_THAT(panel.curves[1].points, ElementsAre(Point{0, 2}, Point{1, 20}));
  EXPECT_GT(panel.y.last, 30);
  EXPECT_EQ(figure.title, "title: mean ± standard deviation of 3 seeds");
}

TEST(SeedPlot, HasAMeanForEachValueOfTheOtherKeys) {
  const auto panel_with = [](int values) {
    std::string csv = "index,seed,r,time,ez\n";
    for (int run = 0; run < 2 * values; ++run)
      csv += fmt::format("{0},{1},{2},0,0\n{0},{1},{2},1,{3}\n", run, run / values, run % values,
                         10 * (run % values) + run / values);
    return panel_of(csv, trace_chart, {seed_key, {"r", "1"}});
  };
  const Panel few = panel_with(2);
  ASSERT_EQ(few.curves.size(), 4U);
  EXPECT_EQ(few.curves[2].points.back(), (Point{1, 0.5}));
  EXPECT_EQ(few.curves[3].points.back(), (Point{1, 10.5}));
  EXPECT_EQ(few.curves[1].pen.colour, few.curves[3].pen.colour);
  EXPECT_THAT(few.legend,
              ElementsAre(Field(&LegendEntry::text, "r = 0"), Field(&LegendEntry::text, "r = 1")));
  // Every second value, and the last.
  const Panel many = panel_with(60);
  EXPECT_EQ(many.curves.size(), 2 * 31U);
  EXPECT_EQ(many.curves.back().points.back(), (Point{1, 590.5}));
}

TEST(SeedPlot, PutsSingleRowsAgainstTheOtherKey) {
  const Panel panel = panel_of("index,r,seed,time,ez\n0,5,1,9,1\n1,5,2,9,3\n2,6,1,9,5\n3,6,2,9,9\n",
                               trace_chart, {{"r", "1"}, seed_key});
  EXPECT_THAT(panel.curves.back().points, ElementsAre(Point{5, 2}, Point{6, 7}));
}

TEST(SeedPlot, LeavesOutWhatIsNotFinite) {
  const Panel panel =
      panel_of("index,seed,time,ez\n0,1,0,4\n0,1,1,nan\n0,1,2,1\n1,2,0,inf\n1,2,1,nan\n1,2,2,3\n",
               trace_chart, {seed_key});
  ASSERT_EQ(panel.curves.size(), 3U);
  EXPECT_THAT(panel.curves[2].points,
              ElementsAre(Point{0, 4}, ElementsAre(1, testing::IsNan()), Point{2, 2}));
}

TEST(SeedPlot, DoesNotTakeTheSlopeOfADenseCurveForSpread) {
  std::string csv = "index,seed,time,ez\n";
  for (int i = 0; i < 8000; ++i) csv += fmt::format("{0},{0},{1},{1}\n", i / 4000, i % 4000);
  const std::vector<Point> band = panel_of(csv, trace_chart, {seed_key}).curves.at(0).points;
  EXPECT_EQ(band.size(), 1600U);
  EXPECT_TRUE(std::ranges::equal(band, std::vector(band.rbegin(), band.rend())));
}

TEST(SeedPlot, KeepsAWideBandOnALogarithmicAxis) {
  const Chart chart{Chart::Kind::history, {{"time"}}, {{{"s"}, "1", true}}};
  const Panel panel =
      panel_of("index,seed,time,s\n0,1,0,1\n0,1,1,1\n1,2,0,1\n1,2,1,1e4\n", chart, {seed_key});
  EXPECT_TRUE(panel.y.logarithmic);
  for (const Point& point : panel.curves.at(0).points) EXPECT_GT(point[1], 0);
}

TEST(Digest, NamesOnlyTheFirstOfManyColumns) {
  Chart chart = plain_chart({"t", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j"});
  chart.kind = Chart::Kind::history;
  EXPECT_THAT(digest("t,a,b,c,d,e,f,g,h,i,j\n5,1,1,1,1,1,1,1,8,9,9\n", chart),
              ElementsAre(testing::EndsWith("h 8, and 2 more at t 5")));
}

TEST(Digest, TellsWhatMattersForEachKind) {
  EXPECT_THAT(digest("time,ez\n0,1\n2e-9,-3000\n3e-9,2\n", trace_chart),
              ElementsAre("ez peaks with -3 kV/m at time 2 ns"));
  EXPECT_THAT(digest("frequency,power\n1,5\n2,nan\n3,4\n", power_chart),
              ElementsAre("power ranges from 4 at frequency 3 to 5 at frequency 1"));
  EXPECT_THAT(digest("frequency,q\n1.5,20\n2,inf\n", modes_chart),
              ElementsAre("frequency 1.5, q 20", "frequency 2, q inf"));
  EXPECT_THAT(digest("frequency,q\n", modes_chart), ElementsAre("none found"));
  EXPECT_THAT(digest("time,f\n0,9\n5,2\n", {Chart::Kind::history, {{"time"}}, {{{"f"}}}}),
              ElementsAre("f 2 at time 5"));
}

}  // namespace
}  // namespace stencilsim::pictures
