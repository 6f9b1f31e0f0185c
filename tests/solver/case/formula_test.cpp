#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "solver/case/formula/parser.hpp"
#include "solver/case/formula/sampled_formula.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;

const Scope scope{.params = {{"gap", {2e-3, {dimension::length, Measure::Certainty::written}}},
                             {"bare", {0.5, {{}, Measure::Certainty::unknown}}}}};
constexpr std::array position{Variable{"x", dimension::length}, Variable{"y", dimension::length}};

double value_of(std::string_view text) { return parse_formula(text, scope).formula(); }

std::string error_in(std::string_view text, const Scope& in = scope) {
  try {
    parse_formula(text, in, position);
    return "";
  } catch (const FormulaError& error) {
    return error.what();
  }
}

TEST(SampledFormula, HasTheFormulasBitsAlsoBeyondItsTable) {
  const auto x_of = [](std::int64_t sample) { return 1e-3 * static_cast<double>(sample); };
  for (const char* text : {"y < 1.7 + 0.02 * sin(11 * x)", "sin(x) * cos(y) + sin(x) / (x + y) + x * gap",
                           "sqrt(x)", "x", "y", "2", "y > 1 and cos(x) > 0"}) {
    const Formula formula = parse_formula(text, {.has_units = false, .params = {{"gap", {2e-3, {}}}}},
                                          std::array{Variable{"x", {}}, Variable{"y", {}}})
                                .formula;
    constexpr std::int64_t samples = 400'001;
    const SampledFormula sampled(formula.function(), samples, x_of);
    for (const double y : {0.3, 1.705}) {
      std::int64_t next = 0;
      sampled.along_row(y, [&](std::int64_t first, int count, const double* values) {
        const bool is_constant = formula(0.1, y) == formula(x_of(samples - 1), y);
        EXPECT_TRUE(first == next || is_constant) << text;
        next = first + count;
        EXPECT_EQ(values[0], formula(x_of(first), y)) << text;
        EXPECT_EQ(values[count - 1], formula(x_of(next - 1), y)) << text;
      });
      EXPECT_EQ(next, samples);
    }
  }
}

TEST(Formula, BindsAsInMathematics) {
  const std::vector<std::pair<const char*, double>> cases{{"1 + 2 * 3", 7},
                                                          {"-2^2", -4},
                                                          {"2^3^2", 512},
                                                          {"2**-1", 0.5},
                                                          {"8 / 4 / 2", 1},
                                                          {"1 - 2 - 3", -4},
                                                          {"not 1 < 0 and 2 > 1", 1},
                                                          {"0 and 0 or 1", 1},
                                                          {"0 ? 1 : 0 ? 2 : 3", 3},
                                                          {"if(2 >= 2, 5, log(-1))", 5},
                                                          {"mod(-1, 3)", 2},
                                                          {"max(1, 7, 3)", 7},
                                                          {"hypot(2, 3, 6)", 7},
                                                          {"010", 10},
                                                          {"+4.", 4},
                                                          {".5e1", 5},
                                                          {"degrees(atan2(1, 1))", 45}};
  for (const auto& [text, expected] : cases) EXPECT_DOUBLE_EQ(value_of(text), expected) << text;
}

TEST(Formula, TakesVariables) {
  const Formula formula = parse_formula("x > 0 ? hypot(x, y) : sin(pi / 2) * y", scope, position).formula;
  EXPECT_FALSE(formula.is_constant());
  EXPECT_DOUBLE_EQ(formula(3, 4), 5);
  EXPECT_DOUBLE_EQ(formula(-3, 4), 4);
}

TEST(Formula, KeepsANanThatAComparisonWouldHide) {
  for (const char* text : {"sqrt(-1) > 0", "min(1, sqrt(-1))", "sqrt(-1) ? 1 : 2", "sign(0 / 0)"}) {
    EXPECT_TRUE(std::isnan(value_of(text))) << text;
  }
}

TEST(Formula, GivesUnitsTheSameNumbersAsSi) {
  EXPECT_EQ(value_of("50 nm"), 5e-8);
  EXPECT_EQ(value_of("2mm"), 0.002);
  EXPECT_EQ(value_of("1.5 GHz"), 1.5e9);
  EXPECT_EQ(value_of("3 \u00B5m"), value_of("3 \u03BCm"));
  EXPECT_EQ(value_of("4 mS/m"), 0.004);
  EXPECT_DOUBLE_EQ(value_of("1 / 2 ns"), 5e8);
  EXPECT_NEAR(value_of("c0 / 1eV"), 1.239841984e-6, 1e-15);
}

TEST(Formula, FollowsDimensions) {
  const auto is_wrong_for = [](const char* text, Dimension wanted) {
    return parse_formula(text, scope).measure.conflicts_with(wanted);
  };
  EXPECT_TRUE(is_wrong_for("5 ns", dimension::length));
  EXPECT_TRUE(is_wrong_for("2 * gap + 0.1", dimension::time));
  EXPECT_FALSE(is_wrong_for("c0 / gap", dimension::frequency));
  EXPECT_FALSE(is_wrong_for("sqrt(gap^2 + 3 mm * gap)", dimension::length));
  EXPECT_FALSE(is_wrong_for("bare / gap", dimension::none));
  EXPECT_FALSE(is_wrong_for("0.35 * c0", dimension::frequency));
  EXPECT_THAT(error_in("gap + 1 ns"), HasSubstr("do not agree"));
}

TEST(Formula, NamesWhatIsWrong) {
  EXPECT_THAT(error_in("2 * gapp"), HasSubstr("did you mean 'gap'"));
  EXPECT_THAT(error_in("sqr(2)"), HasSubstr("did you mean 'sqrt'"));
  EXPECT_THAT(error_in("2 pi"), HasSubstr("write '*'"));
  EXPECT_THAT(error_in("1,5"), HasSubstr("comma"));
  EXPECT_THAT(error_in("atan2(1)"), HasSubstr("takes 2"));
  EXPECT_THAT(error_in("0 < x < 1"), HasSubstr("do not chain"));
  EXPECT_THAT(error_in("1 mm", {.has_units = false}), HasSubstr("units: si"));
  EXPECT_THAT(error_in("x + 1", {.params = {{"x", {}}}}), HasSubstr("both a param and a variable"));
  EXPECT_THAT(error_in(std::string(300, '(') + "1"), HasSubstr("nested"));
  EXPECT_THAT(error_in(std::string(10'001, '1')), HasSubstr("longer"));
}

TEST(Formula, ParsesOrRefusesAnyRowOfTokens) {
  const std::array pieces{"1",    "2.5",  "x", "gap", "+", "-", "*",   "^",     "(", ")",
                          "min(", "sin(", ",", "?",   ":", "<", " mm", " not ", " "};
  std::minstd_rand random(1);
  int parsed = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (auto length = random() % 8; length > 0; --length) text += pieces.at(random() % pieces.size());
    parsed += error_in(text).empty() ? 1 : 0;
  }
  EXPECT_THAT(parsed, testing::AllOf(testing::Gt(500), testing::Lt(10'000)));
}

}  // namespace
}  // namespace stencilsim
