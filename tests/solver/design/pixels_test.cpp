// The parts of an optimisation that know no physics.
#include <gmock/gmock.h>

#include <numeric>

#include "kernels/core/philox.hpp"
#include "solver/design/optimizer.hpp"

namespace stencilsim::design {
namespace {

PixelGrid pixels(int width, int height, double feature, Mirrors mirrors = {}, bool is_periodic = false) {
  return {{{Axis{width, 1, 0, is_periodic}, Axis{height, 1}}}, mirrors, feature};
}

Density noise(const PixelGrid& grid, int seed) {
  Density values(grid.size());
  for (int i = 0; i < grid.size(); ++i) values[i] = uniform_noise(seed, i, 0);
  return values;
}

/// The manual's definition, tried disc by disc.
bool keeps_feature(const PixelGrid& grid, const Density& density) {
  const auto diameter = static_cast<int>(grid.feature);
  std::vector<int> wide_enough(grid.size());
  for (int corner = 0; corner < (grid.width() + diameter) * (grid.height() + diameter); ++corner) {
    const auto [top, left] = std::div(corner, grid.width() + diameter);
    std::vector<int> inside;
    for (int k = 0; k < diameter * diameter; ++k) {
      const auto [j, i] = std::div(k, diameter);
      const int pixel = grid.index(left - i, top - j);
      if (pixel >= 0 && std::hypot(2 * i + 1 - diameter, 2 * j + 1 - diameter) < diameter)
        inside.push_back(pixel);
    }
    if (std::ranges::any_of(inside, [&](int pixel) { return density[pixel] != density[inside[0]]; }))
      continue;
    for (const int pixel : inside) {
      for (int k = 0; k < 9; ++k) {
        const int other = grid.index(pixel % grid.width() + k % 3 - 1, pixel / grid.width() + k / 3 - 1);
        if (other >= 0 && density[other] == density[pixel]) wide_enough[other] = 1;
      }
    }
  }
  for (int pixel = 0; pixel < grid.size() && diameter > 2; ++pixel) {
    const auto differs = [&](int dx, int dy) {
      const int other = grid.index(pixel % grid.width() + dx, pixel / grid.width() + dy);
      return other >= 0 && density[other] != density[pixel];
    };
    if ((differs(-1, 0) && differs(1, 0)) || (differs(0, -1) && differs(0, 1))) return false;
  }
  return std::ranges::count(wide_enough, 0) == 0;
}

TEST(BinaryDesigns, KeepTheirFeatureAndMirrorsThroughRepairsAndFlips) {
  for (int seed = 0; seed < 16; ++seed) {
    const Mirrors mirrors{seed % 4 == 1, seed % 4 == 2, seed % 4 >= 2};
    const PixelGrid grid = pixels(17, 17, 2 + seed % 5, mirrors, seed % 8 < 2);
    BinaryDesign design(grid, ConicFilter(grid, 2.5).applied_to(noise(grid, seed)));
    design.repair();
    ASSERT_TRUE(keeps_feature(grid, design.density())) << seed;
    for (std::size_t i = 0; i < design.orbits().size(); i += 23) {
      Density flipped = design.density();
      for (const int pixel : design.orbits()[i]) flipped[pixel] = 1 - flipped[pixel];
      EXPECT_EQ(design.try_flipping(design.orbits()[i]), keeps_feature(grid, flipped)) << seed;
    }
    const Density density = design.density();
    for (int pixel = 0; pixel < grid.size(); ++pixel) {
      const auto [y, x] = std::div(pixel, 17);
      EXPECT_EQ(density[pixel], density[grid.index(mirrors.x ? 16 - x : x, mirrors.y ? 16 - y : y)]);
      EXPECT_EQ(density[pixel], density[mirrors.diagonal ? x * 17 + y : pixel]);
    }
  }
}

TEST(DensityProjections, HaveTheGradientOfTheirPenalisedObjective) {
  for (const bool is_periodic : {false, true}) {
    const PixelGrid grid = pixels(13, 9, 3, {}, is_periodic);
    const ConicFilter filter(grid, filter_radius(grid));
    const Density slopes = noise(grid, 1);
    const Density direction = noise(grid, 2);
    const auto at = [&](double distance) {
      Density variables = noise(grid, 3);
      for (int i = 0; i < grid.size(); ++i) variables[i] += distance * (direction[i] - 0.5);
      const Projection projection(grid, filter, 8, variables);
      return projection.penalised(
          std::inner_product(slopes.begin(), slopes.end(), projection.density().begin(), 0.0), slopes, 100);
    };
    const Density gradient = at(0).gradient;
    double along = 0;
    for (int i = 0; i < grid.size(); ++i) along += gradient[i] * (direction[i] - 0.5);
    EXPECT_NEAR((at(1e-5).value - at(-1e-5).value) / 2e-5 / along, 1, 1e-6);
  }
}

TEST(Optimizers, FindAWantedShapeInAnyUnitsAndKeepTheirBudget) {
  const PixelGrid grid = pixels(20, 16, 4);
  Density wanted(grid.size());
  for (int i = 0; i < grid.size(); ++i) wanted[i] = i % 20 < 7 || i / 20 > 9 ? 1 : 0;
  for (const auto& [unit, iterations] : {std::pair{1e-20, 80}, {1e20, 80}, {1, 1}, {1, 7}}) {
    int calls = 0;
    Optimizer optimizer(grid, Density(grid.size(), 0.5), iterations);
    const auto likeness = [&, scale = unit / grid.size()](const Density& density) {
      ++calls;
      Score score;
      for (int i = 0; i < grid.size(); ++i) {
        score.objective += scale * (1 - std::pow(density[i] - wanted[i], 2));
        score.gradient.push_back(2 * scale * (wanted[i] - density[i]));
      }
      score.smooth = score.size = score.objective;
      return score;
    };
    optimizer.go_on(likeness, [] {});
    EXPECT_LE(calls, iterations);
    EXPECT_TRUE(keeps_feature(grid, optimizer.design()));
    EXPECT_TRUE(iterations < 80 || optimizer.design() == wanted) << unit;
  }
}

TEST(Optimizers, KeepAFinishedStartAndTurnBackFromWhatIsNotFinite) {
  const PixelGrid grid = pixels(12, 1, 0);
  const Density start{1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0};
  Optimizer optimizer(grid, start, 40);
  // The slope leads toward all solid, where the objective has no value, and away from the one good design.
  const auto misleading = [&](const Density& density) {
    const double mean = std::reduce(density.begin(), density.end()) / grid.size();
    const double value = density == start ? 2 : mean;
    return mean > 0.8 ? Score{NAN, NAN, Density(12)} : Score{value, value, Density(12, 1.0 / 12), value};
  };
  optimizer.go_on(misleading, [] {});
  EXPECT_THAT(optimizer.history(), testing::Contains(testing::IsNan()));
  EXPECT_EQ(optimizer.design(), start);
}

}  // namespace
}  // namespace stencilsim::design
