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

Features in_patches(const FeatureMap& features, Region region) {
  const auto [width, height] = features.extent();
  Features found = 0;
  for (int y = region.y; y < region.y + region.height; ++y) {
    for (int x = region.x; x < region.x + region.width; ++x)
      found |= features.of_patch(wrapped(x, width) / features.patch_side(),
                                 wrapped(y, height) / features.patch_side());
  }
  return found;
}

/// The rim that a tile's threads have to compute: that of a round, or of one step beyond a wall.
Margin least_rim(const TilePlan& plan, const Tile& tile) {
  const auto [extent, layers, has_walls] = plan.costs.grid();
  const auto rim = [&](int axis, bool is_at_side) {
    const Features own = rule.variants[tile.variant].features;
    const bool is_shut = has_walls[axis] && is_at_side && (own & Rule::axis_features[axis]) != 0;
    return is_shut && (own & Rule::rare) == 0 ? 1 : plan.costs.tiling().depth;
  };
  const auto [x, y, width, height] = tile.owned;
  return {rim(0, x == 0), rim(0, x + width == extent.width), rim(1, y == 0),
          rim(1, y + height == extent.height)};
}

void expect_valid(const TilePlan& plan, const FeatureMap& features) {
  const Extent extent = features.extent();
  std::vector<int> owners(extent.cells());
  for (const Tile& tile : plan.tiles) {
    const Region least = tile.owned.grown(least_rim(plan, tile));
    const VariantShape shape = kernel.at(tile.variant);
    const Region computed{tile.first_column(), tile.first_row(), shape.tile(tile.warps).width,
                          shape.tile(tile.warps).height};
    ASSERT_LE(tile.warps, plan.costs.tiling().warps);
    ASSERT_TRUE(computed.contains(least.x, least.y));
    ASSERT_TRUE(computed.contains(least.x + least.width - 1, least.y + least.height - 1));
    ASSERT_EQ(computed.x % shape.thread.columns, 0);
    ASSERT_EQ(tile.owned.x % tile_alignment, 0);
    ASSERT_EQ(in_patches(features, plan.costs.needed_by(tile)) & ~rule.variants[tile.variant].features, 0);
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
    const Extent extent{1 + below(700), 1 + below(700)};
    FeatureMap features(extent, trial % 2 == 0 ? block_side : 4);
    for (int patch = below(8); patch > 0; --patch)
      features.mark({below(700), below(700), 1 + below(99), 1 + below(99)}, 1 << below(max_features));
    const std::array has_walls{below(2) == 0, below(2) == 0};
    const int absorber = 1 + below(70);
    if (has_walls[0]) features.mark({-absorber, 0, 2 * absorber, extent.height}, Rule::edge_x);
    if (has_walls[1]) features.mark({0, -absorber, extent.width, 2 * absorber}, Rule::edge_y);
    const PlanRequest request{
        .layers = below(9), .max_steps = 1 + below(20), .period = 8 * below(3), .has_walls = has_walls};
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

TEST(GpuTilePlan, HoldsConstantsOnceOnlyWhereTheyAreUniformAndNoSiteIsNear) {
  FeatureMap features({1200, 900}, 4);
  const Region metal{700, 300, 300, 300};
  const Region step{200, 0, 1, 900};
  features.mark(metal, Rule::conducting | Rule::dispersive);
  features.assume_uniform(Rule::conducting | Rule::dispersive);
  features.mark_variations(step, {.of_base = true});
  features.mark_variations({metal.x, 450, metal.width, 1}, {.of_features = true});
  const std::vector<Site> sites{{500, 100, 0, SiteAction::add}, {850, 350, 0, SiteAction::record}};
  PlanRequest request = deep;
  request.layers = 6;
  request.sites = sites;
  TilePlan plan = plan_tiles(features, rule, kernel, large, request);
  expect_valid(plan, features);
  std::set<Features> with_uniform;
  for (const Tile& tile : plan.tiles) {
    if (!kernel[tile.variant].thread.has_uniform()) continue;
    with_uniform.insert(rule.variants[tile.variant].features);
    const Region needed = plan.costs.needed_by(tile);
    EXPECT_FALSE(needed.meets(step) || needed.meets({metal.x, 450, metal.width, 1}));
    for (const Site& site : sites) EXPECT_FALSE(needed.contains(site.x, site.y));
  }
  EXPECT_EQ(with_uniform, (std::set<Features>{0, Rule::conducting | Rule::dispersive}));

  request.sites = {};
  plan = plan_tiles(features, rule, kernel, large, request);
  EXPECT_THROW(plan_rooms(plan, facts_for(0), SiteIndex({1200, 900}, sites), features.nodes(), 1),
               std::logic_error);
}

TEST(GpuTilePlan, SetsADearObjectApartWithFewerTiles) {
  FeatureMap features({800, 600}, 4);
  features.mark({300, 200, 200, 200}, Rule::conducting | Rule::dispersive);
  const FeatureMap no_sites(features.extent(), 4);
  const Rows rows{0, 600};
  const Ground ground(features, no_sites, {&rows, 1});
  const TileCosts costs(rule, kernel, large, {features.extent(), 6}, {6, 16, Tiling::Rounds::chained});
  const TilePlan apart{costs, cover_with_tiles(ground, costs, {.axis = 0, .sets_dearest_apart = true})};
  expect_valid(apart, features);
  EXPECT_LT(apart.tiles.size(), cover_with_tiles(ground, costs, {.axis = 0}).size());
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

TEST(GpuTilePlan, CoversAnAbsorberWithOneLineOfTilesThanksToItsThinRim) {
  // With its rim, the absorber is wider than the 40 cells that such a tile owns elsewhere.
  constexpr int absorber = 36;
  FeatureMap features({1200, 1200}, 4);
  features.mark({-absorber, 0, 2 * absorber, 1200}, Rule::edge_x);
  PlanRequest request = deep;
  request.wanted.depth = 12;
  request.has_walls = {true, false};
  const TilePlan plan = plan_tiles(features, rule, kernel, large, request);
  expect_valid(plan, features);
  for (const Tile& tile : plan.tiles) {
    EXPECT_EQ(tile.variant != 0, tile.owned.x == 0 || tile.owned.x + tile.owned.width == 1200);
    EXPECT_EQ(tile.owned.x * sizeof(float) % 32, 0) << "a tile begins within a sector of memory";
  }
}

TEST(GpuTilePlan, HalvesATileWhoseNodesWouldKeepTheOthersWaiting) {
  const auto most_nodes_owned = [](Tiling::Rounds rounds) {
    FeatureMap features({200, 200}, 4);
    std::vector<ListedNode> nodes;
    for (int y = 70; y < 130; ++y) {
      for (int x = 90; x < 96; ++x) nodes.push_back({x, y, 0, 4, 40});
    }
    features.place(nodes, Rule::at_split_nodes);
    const TilePlan plan =
        plan_tiles(features, rule, kernel, large, {.max_steps = 100, .wanted = {8, 16, rounds}});
    expect_valid(plan, features);
    std::size_t most = 0;
    for (const Tile& tile : plan.tiles) most = std::max(most, features.nodes().for_tile(tile.owned).size());
    return most;
  };
  EXPECT_LE(3 * most_nodes_owned(Tiling::Rounds::chained), 2 * most_nodes_owned(Tiling::Rounds::apart));
}

TEST(GpuTilePlan, CutsTilesAtWallsIntoPartsThatHaveRoomForTheirRims) {
  FeatureMap features({60, 60}, 4);
  features.mark({-4, 0, 8, 60}, Rule::edge_x);
  features.mark({0, -4, 60, 8}, Rule::edge_y);
  std::vector<ListedNode> nodes;
  for (int i = 0; i < 59 * 59; i += 7) nodes.push_back({1 + i % 59, 1 + i / 59, 0, 4, 40});
  features.place(nodes, Rule::at_split_nodes);
  for (const int warps : warp_counts) {
    for (int depth = 10; depth <= 14; ++depth) {
      TilePlan plan = plan_tiles(
          features, rule, kernel, large,
          {.max_steps = 100, .wanted = {depth, warps, Tiling::Rounds::chained}, .has_walls = {true, true}});
      plan_rooms(plan, facts_for(4), SiteIndex({60, 60}, {}), features.nodes(), 1);
      expect_valid(plan, features);
    }
  }
}

TEST(GpuTilePlan, ChainsEachTileToTheOwnersOfAllThatItReadsAndBack) {
  FeatureMap features({333, 410});
  features.mark({-11, 0, 21, 410}, Rule::edge_x);
  const TilePlan plan = plan_tiles(features, rule, kernel, large,
                                   {.max_steps = 100, .wanted = {6, 8, Tiling::Rounds::chained}});
  const Neighbours neighbours = find_neighbours(plan, {}, 1);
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
  const Neighbours neighbours = find_neighbours(plan, margins.sources, 1);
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
  order_tiles(plan, features.nodes());
  stage_tiles(plan, blocks, [](int) { return true; });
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
  EXPECT_EQ(header.terms.count, terms_at_once);
}

TEST(GpuTilePlan, GivesATileTheNodesOnItsWalls) {
  FeatureMap features({16, 16});
  features.mark({0, 0, 16, 16}, Rule::edge_x);
  features.place({{0, 10, 0, 1, 1}, {10, 0, 1, 1, 1}, {15, 15, 2, 1, 1}}, Rule::at_split_nodes);
  PlanRequest request = deep;
  request.has_walls = {true, true};
  TilePlan plan = plan_tiles(features, rule, kernel, large, request);
  const RoomPlan rooms = plan_rooms(plan, facts_for(3), SiteIndex({16, 16}, {}), features.nodes(), 1);
  ASSERT_EQ(plan.tiles.size(), 1);
  EXPECT_EQ(header_of(plan.tiles[0], rooms).branch_places.count, 3);
}

TEST(GpuTilePlan, PadsTheSumsOfANodeWithoutBranchesWithItsOwnEdges) {
  FeatureMap features({24, 24});
  features.place({{5, 5, 0, 1, 1}, {15, 15, 1, 0, 0}}, Rule::at_split_nodes);
  TilePlan plan = plan_tiles(features, rule, kernel, large, deep);
  const RoomPlan rooms = plan_rooms(plan, facts_for(1), SiteIndex({24, 24}, {}), features.nodes(), 1);
  const RoomHeader header = header_of(plan.tiles.at(0), rooms);
  const auto* const image = &rooms.images.at(std::size_t{image_unit} * plan.tiles[0].image);
  std::vector<int> edges(header.edges.count);
  std::vector<EdgeTerm<float>> terms(2 * edges.size() * header.terms.count);
  std::memcpy(edges.data(), image + header.edges.offset, std::span(edges).size_bytes());
  std::memcpy(terms.data(), image + header.terms.offset, std::span(terms).size_bytes());
  ASSERT_FALSE(terms.empty());
  const ThreadShape shape = kernel[plan.tiles[0].variant].thread;
  const int taken_before_given = 2 * shape.rows * shape.columns;
  for (std::size_t i = 0; i < terms.size(); ++i)
    EXPECT_EQ(terms[i].place == edges[i / 2 % edges.size()] - taken_before_given, terms[i].weight == 0);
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
