#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "solver/case/formula/parser.hpp"

namespace stencilsim {
namespace {

Formula fractal_formula(const std::string& text) {
  return parse_formula(text, {},
                       std::array{Variable{"x", dimension::length}, Variable{"y", dimension::length}})
      .formula;
}

/// Samples on lines that are far apart, at x = shift + 0.377·n.
std::vector<double> scattered_samples(const Formula& field, std::array<double, 2> shift = {}) {
  std::vector<double> all;
  for (int line = 0; line < 10; ++line) {
    std::vector<double> row(1000);
    for (int n = 0; n < 1000; ++n) row[n] = shift[0] + 0.377 * n;
    field.evaluate_row(shift[1] + 7.3 * line, row);
    all.insert(all.end(), row.begin(), row.end());
  }
  return all;
}

double mean_product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size());
}

TEST(Fractals, HaveMeanZeroAndVarianceOneAndDependOnTheirSeed) {
  const std::vector first = scattered_samples(fractal_formula("fractal(x, y, 1, 1.5, 1)"));
  for (const char* other :
       {"fractal(x, y, 1, 1.5, 2)", "fractal(x, y, 0.5, 1, 0)", "fractal(x, y, 2, 2, -3)"}) {
    const std::vector values = scattered_samples(fractal_formula(other));
    EXPECT_NEAR(mean_product(values, std::vector(values.size(), 1.0)), 0, 0.05) << other;
    EXPECT_NEAR(mean_product(values, values), 1, 0.06) << other;
    EXPECT_NEAR(mean_product(values, first), 0, 0.06) << other;
  }
}

TEST(Fractals, HaveIncrementsThatScaleWithTheirDimensionInEveryDirection) {
  for (const double dimension : {1.3, 1.6}) {
    const Formula field = fractal_formula(fmt::format("fractal(x, y, 2, {}, 5)", dimension));
    const std::vector here = scattered_samples(field);
    for (const double angle : {0.0, 0.8, 1.57}) {
      const auto increment = [&](double lag) {
        std::vector change = scattered_samples(field, {lag * std::cos(angle), lag * std::sin(angle)});
        for (std::size_t i = 0; i < change.size(); ++i) change[i] -= here[i];
        return mean_product(change, change);
      };
      EXPECT_NEAR(std::log2(increment(0.08) / increment(0.01)) / 3, 4 - 2 * dimension, 0.15) << angle;
    }
  }
}

TEST(Fractals, RefuseArgumentsThatMeanNothing) {
  for (const auto& [text, word] : {std::pair{"fractal(x, y, 0, 1.5, 1)", "LENGTH"},
                                   {"fractal(x, y, x, 1.5, 1)", "must be a constant"},
                                   {"fractal(x, y, 1, 2.5, 1)", "DIMENSION"},
                                   {"fractal(x, y, 1, 1.5, 0.5)", "SEED"},
                                   {"fractal(x, y, 1 ns, 1.5, 1)", "as its length"},
                                   {"fractal(x, y, 1)", "takes 5"}}) {
    EXPECT_THAT([formula = text] { fractal_formula(formula); },
                testing::ThrowsMessage<FormulaError>(testing::HasSubstr(word)));
  }
}

}  // namespace
}  // namespace stencilsim
