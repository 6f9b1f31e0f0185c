#include <gtest/gtest.h>

#include <random>

#include "kernels/cuda/node_plan.hpp"
#include "kernels/cuda/site_plan.hpp"

namespace stencilsim::cuda {
namespace {

constexpr std::array shapes{VariantShape{0, {4, 6}}, VariantShape{1, {2, 8}}, VariantShape{2, {4, 4}},
                            VariantShape{7, {2, 4}}};
constexpr RuleFacts rule{shapes, {1, 1, 1, 1}, 4};
constexpr GpuFacts large{.multiprocessors = 132, .stage_room = 200'000};
constexpr Tiling deep{12, 16, Tiling::Rounds::apart};

void expect_valid(const TilePlan& plan, const FeatureMap& features) {
  const Extent extent = features.extent();
  std::vector<int> owners(extent.cells());
  for (const Tile& tile : plan.tiles) {
    const Region computed = tile.owned.grown(plan.rim);
    const VariantShape shape = shapes.at(tile.variant);
    ASSERT_LE(computed.width, shape.tile(plan.tiling.warps).width);
    ASSERT_LE(computed.height, shape.tile(plan.tiling.warps).height);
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
    const int max_steps = 1 + below(20);
    const TilePlan plan = plan_tiles(features, rule, {1 + below(200), 100'000 * below(3)}, max_steps, {});
    EXPECT_LE(plan.tiling.depth, max_steps);
    expect_valid(plan, features);
  }
}

TEST(GpuTilePlan, ChainsEachTileToTheOwnersOfAllThatItReadsAndBack) {
  FeatureMap features({333, 410});
  features.mark({-11, 0, 21, 410}, 1);
  const TilePlan plan = plan_tiles(features, rule, large, 100, {6, 8, Tiling::Rounds::chained});
  const auto lists = [&](int tile, int other) {
    const std::size_t length = plan.neighbours_per_tile;
    return std::ranges::count(std::span(plan.neighbours).subspan(tile * length, length), other) > 0;
  };
  for (int tile = 0; tile < std::ssize(plan.tiles); ++tile) {
    const Region read = plan.tiles[tile].owned.grown(plan.rim);
    for (int i = 0; i < read.width * read.height; i += 3) {
      const auto owns = [&](const Tile& other) {
        return other.owned.contains(wrapped(read.x + i % read.width, 333),
                                    wrapped(read.y + i / read.width, 410));
      };
      const auto owner = static_cast<int>(std::ranges::find_if(plan.tiles, owns) - plan.tiles.begin());
      ASSERT_TRUE(lists(tile, owner) && lists(owner, tile)) << tile << ' ' << owner;
    }
  }
  EXPECT_FALSE(lists(0, static_cast<int>(plan.tiles.size()) - 1));
}

TEST(GpuTilePlan, PaysLittleForAnAbsorberAroundALargeGrid) {
  constexpr int side = 8193;
  FeatureMap features({side, side});

  const std::size_t bare = plan_tiles(features, rule, large, 100, deep).tiles.size();
  features.mark({-11, 0, 21, side}, 1);
  features.mark({0, -11, side, 21}, 2);
  EXPECT_LT(plan_tiles(features, rule, large, 100, deep).tiles.size(), bare * 105 / 100);
}

TEST(GpuTilePlan, DrivesEveryImageOfASiteAndRecordsOne) {
  const FeatureMap features({6, 6});
  TilePlan tiles = plan_tiles(features, rule, large, 100, deep);
  const SitePlan plan = plan_sites(
      tiles, SiteIndex({6, 6}, {{2, 3, 0, SiteAction::add, 7}, {2, 3, 0, SiteAction::record}}), shapes);
  EXPECT_EQ(std::ranges::count(plan.drive_columns, 7), 5 * 5);
  EXPECT_EQ(plan.tap_row_length, 4);
}

TEST(GpuTilePlan, GivesNeighbouringNodesOneSlotForTheirEdgeAndOneOwnerEach) {
  FeatureMap features({200, 200});
  features.place({{0, 0, 0, 2, 5}, {199, 0, 2, 1, 1}, {0, 1, 3, 1, 3}}, 4);
  const NodePlan plan = plan_nodes(plan_tiles(features, rule, large, 100, deep), features.nodes(), shapes);
  EXPECT_EQ(std::ranges::count(plan.nodes, 1, &RoomNode::is_owned), 3);
  const auto corner = std::ranges::find_if(
      plan.nodes, [](const RoomNode& node) { return node.first_branch == 0 && node.is_owned == 1; });
  EXPECT_EQ(corner[0].slots[NodeEdge::west], corner[-1].slots[NodeEdge::east]);
  EXPECT_EQ(corner[0].slots[NodeEdge::north], corner[1].slots[NodeEdge::south]);
  // Ten slots of three values, and nine states.
  EXPECT_EQ(std::ranges::max(plan.room_values), 39);
}

}  // namespace
}  // namespace stencilsim::cuda
