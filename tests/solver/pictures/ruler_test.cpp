#include "solver/pictures/ruler.hpp"

#include <gmock/gmock.h>

#include "solver/output/prefixes.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim::pictures {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels_of(const Graduation& graduation) {
  std::vector<std::string> labels;
  for (const Tick& tick : graduation.ticks) {
    if (!tick.label.empty()) labels.push_back(tick.label);
  }
  return labels;
}

TEST(Ruler, PutsThePrefixIntoTheCaption) {
  const Graduation graduation = Ruler{"time", "s", -1e-9, 4.2e-9}.graduate(6);
  EXPECT_EQ(graduation.caption, "time (ns)");
  EXPECT_THAT(labels_of(graduation), ElementsAre("−1", "0", "1", "2", "3", "4"));
  EXPECT_DOUBLE_EQ(graduation.ticks.back().value, 4e-9);
}

TEST(Ruler, ScalesPureNumbersByAPowerOfTen) {
  const Graduation graduation = Ruler{"c", "1", 0, 2e-12}.graduate(4);
  EXPECT_EQ(graduation.caption, "c (10⁻¹²)");
  EXPECT_THAT(labels_of(graduation), ElementsAre("0.0", "0.5", "1.0", "1.5", "2.0"));
}

TEST(Ruler, LabelsDecades) {
  EXPECT_THAT(labels_of(Ruler{"s", "1", 1e-2, 1e2, true}.graduate(8)),
              ElementsAre("10⁻²", "10⁻¹", "10⁰", "10¹", "10²"));
  EXPECT_THAT(labels_of(Ruler{"s", "1", 1, 20, true}.graduate(8)), ElementsAre("1", "2", "5", "10", "20"));
}

TEST(Ruler, HasRoomAndTicksForAnyValues) {
  const std::vector<Column> cases{
      {},          {0},        {-3, -3},         {1, 1 + 1e-15},  {1, 1 + 1e-8},
      {NAN, 2, 5}, {HUGE_VAL}, {5e-324, 1e-320}, {-1e299, 1e299}, {1e-250, 1e299}};
  for (const Column& values : cases) {
    for (const bool logarithmic : {false, true}) {
      SCOPED_TRACE(testing::PrintToString(values));
      Spread spread;
      for (const double value : values) spread.include(value);
      Ruler ruler{.label = "x", .unit = "m", .logarithmic = logarithmic};
      ruler.cover(spread, 0.05);
      EXPECT_LT(ruler.first, ruler.last);
      EXPECT_TRUE(spread.is_empty() || (ruler.fraction(spread.high) > 0 && ruler.fraction(spread.high) < 1));
      const std::vector<std::string> labels = labels_of(ruler.graduate(8));
      EXPECT_THAT(labels.size(), testing::AllOf(testing::Ge(2U), testing::Le(9U)));
      EXPECT_EQ(std::ranges::adjacent_find(labels), labels.end());
    }
  }
}

TEST(Prefixes, SuitTheMagnitude) {
  EXPECT_EQ(with_unit(1.55e-6, "m"), "1.55 µm");
  EXPECT_EQ(with_unit(-0.99999999, "V/m"), "-1 V/m");
  EXPECT_EQ(with_unit(0, "s"), "0 s");
  EXPECT_EQ(with_unit(1500, "1"), "1500");
  EXPECT_EQ(with_unit(0.5, "°"), "0.5°");
  EXPECT_EQ(with_unit(HUGE_VAL, "Hz"), "inf Hz");
  EXPECT_EQ(describe_bytes(1.5 * 1024 * 1024), "1.5 MiB");
}

}  // namespace
}  // namespace stencilsim::pictures
