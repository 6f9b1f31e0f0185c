#include "tests/library/support.hpp"

namespace stencilsim {
namespace {

auto are_about(const std::vector<double>& expected) {
  return testing::Pointwise(testing::DoubleNear(1e-14), expected);
}

TEST(FiniteDifferences, AreThoseOfTheTables) {
  EXPECT_THAT(central_weights(1, 4), are_about({1.0 / 12, -2.0 / 3, 0, 2.0 / 3, -1.0 / 12}));
  EXPECT_THAT(central_weights(2, 2, 0.5), are_about({4, -8, 4}));
  EXPECT_THAT(central_weights(3, 2), are_about({-0.5, 1, 0, -1, 0.5}));
  EXPECT_THAT(central_weights(4, 2), are_about({1, -4, 6, -4, 1}));
  EXPECT_EQ(central_weights(1, 20)[10], 0);
  EXPECT_THAT(derivative_weights(1, {0, 1, 2}), are_about({-1.5, 2, -0.5}));
  EXPECT_THAT(derivative_weights(1, {0, 1, 2, 3}, 1.5), are_about({1.0 / 24, -9.0 / 8, 9.0 / 8, -1.0 / 24}));
}

TEST(FiniteDifferences, AreExactForPolynomialsOnUnevenPoints) {
  const std::vector<double> points{0.3, -1.1, 0.9, -0.2, 1.7, 2.05};
  constexpr double at = 0.4;
  for (int derivative = 0; derivative < 6; ++derivative) {
    const std::vector<double> weights = derivative_weights(derivative, points, at);
    for (int power = 0; power < 6; ++power) {
      double sum = 0;
      for (std::size_t i = 0; i < points.size(); ++i) sum += weights[i] * std::pow(points[i] - at, power);
      EXPECT_NEAR(sum, power == derivative ? std::tgamma(power + 1) : 0, 1e-11)
          << derivative << ", " << power;
    }
  }
}

TEST(StencilWeights, AddAndCompose) {
  using testing::FieldsAre;
  const Weights forward = Weights::along_x({-1, 1}, 0);
  const Weights weights = forward * Weights::along_x({-1, 1}, -1) + 3 * Weights({.south = 1}, {5, 1});
  EXPECT_THAT(weights.terms(), testing::ElementsAre(FieldsAre(0, -1, 0, 15), FieldsAre(-1, 0, 0, 1),
                                                    FieldsAre(0, 0, 0, 1), FieldsAre(1, 0, 0, 1)));
  EXPECT_THAT(weights.reach(), FieldsAre(1, 1, 1, 0, 0, 0));
}

TEST(StencilWeights, LiePlaneByPlaneFromBelow) {
  using testing::FieldsAre;
  const Weights weights = Weights({.north = 1, .below = 1}, {1, 2, 3, 4}) * Weights::along_z({10}, 3);
  EXPECT_THAT(weights.terms(), testing::ElementsAre(FieldsAre(0, 0, 2, 10), FieldsAre(0, 1, 2, 20),
                                                    FieldsAre(0, 0, 3, 30), FieldsAre(0, 1, 3, 40)));
  EXPECT_THAT(weights.reach(), FieldsAre(0, 0, 0, 1, 0, 3));
}

}  // namespace
}  // namespace stencilsim
