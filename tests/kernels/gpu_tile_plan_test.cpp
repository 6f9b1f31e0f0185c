#include <gtest/gtest.h>

#include <random>

#include "kernels/cuda/tile_plan.hpp"

namespace stencilsim::cuda {
namespace {

constexpr std::array shapes{VariantShape{0, {4, 6}}, VariantShape{1, {2, 8}}, VariantShape{2, {4, 4}},
                            VariantShape{7, {2, 4}}};
constexpr RuleFacts rule{shapes, {1, 1, 1, 1}, 4};
constexpr DepthChoice deep{.multiprocessors = 132, .max_steps = 100, .forced = 12};

void expect_valid(const TilePlan& plan, const FeatureMap& features) {
  const Extent extent = features.extent();
  std::vector<int> owners(extent.cells());
  for (const Tile& tile : plan.tiles) {
    const Region computed = tile.owned.grown(plan.rim);
    const VariantShape shape = shapes.at(tile.variant);
    ASSERT_LE(computed.width, shape.tile().width);
    ASSERT_LE(computed.height, shape.tile().height);
    ASSERT_EQ(computed.x % shape.thread.columns, 0);
    ASSERT_EQ(features.within(computed) & ~shape.features, 0);
    for (int i = 0; i < tile.owned.width * tile.owned.height; ++i) {
      ++owners.at((tile.owned.y + i / tile.owned.width) * extent.width + tile.owned.x + i % tile.owned.width);
    }
  }
  EXPECT_EQ(std::ranges::count(owners, 1), extent.cells());
}

TEST(GpuTilePlan, OwnsEachCellOnceWithAVariantThatCoversItsRim) {
  std::minstd_rand random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 60; ++trial) {
    FeatureMap features({1 + below(700), 1 + below(700)});
    for (int patch = below(8); patch > 0; --patch)
      features.mark({below(700), below(700), 1 + below(99), 1 + below(99)}, 1 << below(3));
    const DepthChoice choice{.multiprocessors = 1 + below(200), .max_steps = 1 + below(20)};
    const TilePlan plan = plan_tiles(features, SiteIndex(features.extent(), {}), rule, choice);
    EXPECT_LE(plan.depth, choice.max_steps);
    expect_valid(plan, features);
  }
}

TEST(GpuTilePlan, PaysLittleForAnAbsorberAroundALargeGrid) {
  constexpr int side = 8193;
  FeatureMap features({side, side});
  const SiteIndex none(features.extent(), {});
  const std::size_t bare = plan_tiles(features, none, rule, deep).tiles.size();
  features.mark({-11, 0, 21, side}, 1);
  features.mark({0, -11, side, 21}, 2);
  EXPECT_LT(plan_tiles(features, none, rule, deep).tiles.size(), bare * 105 / 100);
}

TEST(GpuTilePlan, DrivesEveryImageOfASiteAndRecordsOne) {
  const FeatureMap features({6, 6});
  const SiteIndex sites({6, 6}, {{2, 3, 0, SiteAction::add}, {2, 3, 0, SiteAction::record}});
  const TilePlan plan = plan_tiles(features, sites, rule, deep);
  EXPECT_EQ(std::ranges::count(plan.sites, SiteAction::add, &Site::action), 5 * 5);
  EXPECT_EQ(std::ranges::count(plan.sites, SiteAction::record, &Site::action), 1);
}

}  // namespace
}  // namespace stencilsim::cuda
