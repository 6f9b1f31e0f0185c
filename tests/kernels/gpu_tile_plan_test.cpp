#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <set>

#include "kernels/cuda/margin_plan.hpp"
#include "kernels/cuda/room_plan.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/te.hpp"

namespace stencilsim::cuda {
namespace {

using Rule = rules::Te<float>;

const RuleSpec rule = spec_of<Rule>();
const KernelShape kernel = shape_of_kernel<Rule>();
constexpr GpuFacts large{
    .multiprocessors = 132, .shared_bytes = 227'000, .fixed_bytes = 27'000, .has_tma = true};
constexpr PlanRequest deep{.max_steps = 100, .wanted = {8, 16, Tiling::Rounds::apart}};

void expect_valid(const TilePlan& plan, const FeatureMap& features) {
  const Extent extent = features.extent();
  std::vector<int> owners(extent.cells());
  for (const Tile& tile : plan.tiles) {
    const Region computed = tile.owned.grown(plan.costs.rim());
    const VariantShape shape = kernel.at(tile.variant);
    ASSERT_LE(tile.warps, plan.costs.tiling().warps);
    ASSERT_LE(computed.width, shape.tile(tile.warps).width);
    ASSERT_LE(computed.height, shape.tile(tile.warps).height);
    ASSERT_EQ(computed.x % shape.thread.columns, 0);
    ASSERT_EQ(features.within(computed) & ~rule.variants[tile.variant].features, 0);
    ASSERT_TRUE(plan.costs.spills_bank(tile.variant) ||
                plan.costs.bank_bytes(tile.variant, tile.warps) <= plan.costs.free_shared_bytes());
    for (int i = 0; i < tile.owned.width * tile.owned.height; ++i) {
      ++owners.at((tile.owned.y + i / tile.owned.width) * extent.width + tile.owned.x + i % tile.owned.width);
    }
  }
  EXPECT_EQ(std::ranges::count(owners, 1), extent.cells());
}

/// Whether a tile waits for the owner of a cell, and that for the tile.
bool are_chained(const TilePlan& plan, const Neighbours& neighbours, int tile, int x, int y) {
  const auto lists = [&](std::size_t one, int other) {
    const std::size_t length = neighbours.per_tile;
    return std::ranges::count(std::span(neighbours.lists).subspan(one * length, length), other) > 0;
  };
  const auto owns = [&](const Tile& other) { return other.owned.contains(x, y); };
  const auto owner = static_cast<int>(std::ranges::find_if(plan.tiles, owns) - plan.tiles.begin());
  return lists(tile, owner) && lists(owner, tile);
}

RoomHeader header_of(const Tile& tile, const RoomPlan& rooms) {
  RoomHeader header{};
  std::memcpy(&header, &rooms.images.at(std::size_t{image_unit} * tile.image), sizeof header);
  return header;
}

/// All branches are the same, and have no layers.
RoomFacts facts_for(int branches) {
  const std::vector table(branches, rules::Branch<float>{{{1, 1, 1, 1}, 0, 0, 0}, 1, 0});
  const std::span bytes = std::as_bytes(std::span(table));
  return {{sizeof table[0], {bytes.begin(), bytes.end()}}, {16}};
}

TEST(GpuTilePlan, OwnsEachCellOnceWithAVariantThatCoversItsRim) {
  std::minstd_rand random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 60; ++trial) {
    FeatureMap features({1 + below(700), 1 + below(700)});
    for (int patch = below(8); patch > 0; --patch)
      features.mark({below(700), below(700), 1 + below(99), 1 + below(99)}, 1 << below(max_features));
    const PlanRequest request{.layers = below(9), .max_steps = 1 + below(20), .period = 8 * below(3)};
    const TilePlan plan = plan_tiles(features, rule, kernel,
                                     {1 + below(200), 65'000 + 80'000 * below(3), 27'000, true}, request);
    EXPECT_LE(plan.costs.tiling().depth, request.max_steps);
    EXPECT_EQ(request.period % plan.costs.tiling().depth, 0);
    expect_valid(plan, features);
    for (const Tile& tile : plan.tiles) {
      const int held = kernel[tile.variant].held_layers;
      ASSERT_TRUE(held == 0 || (request.layers > 0 && request.layers <= held));
    }
  }
}

TEST(GpuTilePlan, DisregardsTheFeaturesBeyondAWall) {
  FeatureMap features({400, 400});
  features.mark({0, 0, 400, 100}, Rule::transparent);
  for (const bool has_wall : {false, true}) {
    PlanRequest request = deep;
    request.has_walls = {false, has_wall};
    for (const Tile& tile : plan_tiles(features, rule, kernel, large, request).tiles) {
      const bool is_transparent = (rule.variants[tile.variant].features & Rule::transparent) != 0;
      EXPECT_TRUE(is_transparent || tile.owned.y >= 100 + 8);
      EXPECT_TRUE(is_transparent != has_wall || !tile.owned.contains(200, 399));
    }
  }
}

TEST(GpuTilePlan, ChainsEachTileToTheOwnersOfAllThatItReadsAndBack) {
  FeatureMap features({333, 410});
  features.mark({-11, 0, 21, 410}, Rule::edge_x);
  const TilePlan plan = plan_tiles(features, rule, kernel, large,
                                   {.max_steps = 100, .wanted = {6, 8, Tiling::Rounds::chained}});
  const Neighbours neighbours = find_neighbours(plan, features.extent(), {}, 1);
  for (int tile = 0; tile < std::ssize(plan.tiles); ++tile) {
    const Region read = plan.tiles[tile].owned.grown(plan.costs.rim());
    for (int i = 0; i < read.width * read.height; i += 3) {
      ASSERT_TRUE(are_chained(plan, neighbours, tile, wrapped(read.x + i % read.width, 333),
                              wrapped(read.y + i / read.width, 410)));
    }
  }
  EXPECT_FALSE(are_chained(plan, neighbours, 0, 166, 205));
}

TEST(GpuTilePlan, RefillsOnlyTheMarginsThatATileLoadsFromCellsOfItsNeighbours) {
  const auto device = open_device(DeviceKind::cpu);
  const Grid grid(*device, FeatureMap({640, 300}));
  TurnedCopies copies{8, 320, {}};
  for (int y = 0; y < 300; ++y) copies.runs.push_back({0, y, 302, y, 9, 0.6, 0.8});
  const TilePlan plan = plan_tiles(grid.features(), rule, kernel, large, deep);
  const MarginPlan margins = plan_margins(plan, grid, copies);
  const Neighbours neighbours = find_neighbours(plan, grid.extent(), margins.sources, 1);
  for (int tile = 0; tile < std::ssize(plan.tiles); ++tile) {
    const Region read = plan.tiles[tile].owned.grown(plan.costs.rim());
    int values = 0;
    for (int x = read.x; x < read.x + read.width; ++x) values += wrapped(x, 320) < 9 ? 3 * read.height : 0;
    for (int s = margins.starts[tile]; s < margins.starts[tile + 1]; ++s) {
      const TurnedStretch& stretch = margins.stretches[s];
      values -= stretch.count;
      for (const std::int64_t from : stretch.from)
        ASSERT_TRUE(are_chained(plan, neighbours, tile, from % 640, from / 640));
    }
    EXPECT_EQ(values, 0) << tile;
  }
}

TEST(GpuTilePlan, PaysLittleForAnAbsorberAroundALargeGrid) {
  constexpr int side = 8193;
  FeatureMap features({side, side});
  const std::size_t bare = plan_tiles(features, rule, kernel, large, deep).tiles.size();
  features.mark({-11, 0, 21, side}, Rule::edge_x);
  features.mark({0, -11, side, 21}, Rule::edge_y);
  EXPECT_LT(plan_tiles(features, rule, kernel, large, deep).tiles.size(), bare * 105 / 100);
}

TEST(GpuTilePlan, StagesPlainAndSmoothedTilesAfterOneOfTheirVariant) {
  constexpr int blocks = 4;
  FeatureMap features({1000, 800});
  features.mark({500, 0, 500, 800}, Rule::anisotropic);
  GpuFacts gpu = large;
  gpu.multiprocessors = blocks;
  TilePlan plan =
      plan_tiles(features, rule, kernel, gpu,
                 {.max_steps = 100, .wanted = {8, 16, Tiling::Rounds::apart, Tiling::Staging::on}});
  plan_rooms(plan, facts_for(0), SiteIndex(features.extent(), {}), features.nodes(), 1);
  order_tiles(plan, features.extent());
  stage_tiles(plan, features.extent(), blocks, [](int) { return true; });
  std::array<int, blocks> staged_by_block{};
  std::set<Features> staged_features;
  for (int i = 0; i < std::ssize(plan.tiles); ++i) {
    const Tile& tile = plan.tiles[i];
    if (!tile.is_staged()) continue;
    ASSERT_EQ(tile.variant, plan.tiles.at(i - blocks).variant);
    ASSERT_EQ(tile.stage_phase, staged_by_block[i % blocks]++ % 2);
    staged_features.insert(rule.variants[tile.variant].features);
  }
  EXPECT_EQ(staged_features, (std::set<Features>{0, Rule::anisotropic}));
}

TEST(GpuTilePlan, DrivesEveryImageOfASiteAndRecordsOne) {
  const FeatureMap features({6, 6});
  TilePlan plan = plan_tiles(features, rule, kernel, large, deep);
  const SiteIndex sites({6, 6}, {{2, 3, 0, SiteAction::add, 7}, {2, 3, 0, SiteAction::record}});
  const RoomPlan rooms = plan_rooms(plan, facts_for(0), sites, features.nodes(), 1);
  const RoomHeader header = header_of(plan.tiles.at(0), rooms);
  // The tile computes the cells from −8 to 13.
  const auto* const image = &rooms.images.at(std::size_t{image_unit} * plan.tiles[0].image);
  std::vector<RoomSite> drives(header.drives.count);
  std::memcpy(drives.data(), image + header.drives.offset, std::span(drives).size_bytes());
  EXPECT_EQ(std::ranges::count(drives, 7, &RoomSite::column), 3 * 3);
  EXPECT_EQ(header.taps.count, 1);
}

TEST(GpuTilePlan, GivesNeighbouringNodesOneSumForTheirEdge) {
  FeatureMap features({24, 24});
  features.place({{10, 10, 0, 2, 2}, {9, 10, 2, 1, 1}, {10, 11, 3, 1, 1}}, Rule::at_split_nodes);
  TilePlan plan = plan_tiles(features, rule, kernel, large, deep);
  const RoomPlan rooms = plan_rooms(plan, facts_for(4), SiteIndex({24, 24}, {}), features.nodes(), 1);
  const RoomHeader header = header_of(plan.tiles.at(0), rooms);
  EXPECT_EQ(header.edges.count, 10);
  EXPECT_EQ(header.branch_places.count, 4);
  EXPECT_EQ(header.terms.count, 2);
}

TEST(GpuTilePlan, CutsATileUntilItsNodesFitIntoSharedMemory) {
  FeatureMap features({96, 144});
  std::vector<ListedNode> nodes;
  for (int y = 0; y < 144; ++y) {
    for (int x = 20; x < 26; ++x) nodes.push_back({x, y, 0, 4, 4});
  }
  features.place(nodes, Rule::at_split_nodes);
  TilePlan plan = plan_tiles(features, rule, kernel, large, deep);
  const std::size_t whole = plan.tiles.size();
  const RoomPlan rooms = plan_rooms(plan, facts_for(4), SiteIndex({96, 144}, {}), features.nodes(), 1);
  EXPECT_GT(plan.tiles.size(), whole);
  EXPECT_EQ(rooms.spilled_room_bytes, 0);
  EXPECT_LE(rooms.shared_bytes, plan.costs.free_shared_bytes());
  expect_valid(plan, features);
}

}  // namespace
}  // namespace stencilsim::cuda
