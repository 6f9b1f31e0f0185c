#include "kernels/cuda/room_plan.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace stencilsim::cuda {
namespace {

/// With more, the rims would cost more than a room in main memory does.
constexpr int most_parts = 4;

struct Furnished {
  Tile tile;
  BuiltRoom room;
  /// The bank's part of shared memory.
  std::int64_t bank_bytes;

  [[nodiscard]] std::int64_t bytes() const { return bank_bytes + room.image_bytes + room.value_bytes; }
};

}  // namespace

RoomPlan plan_rooms(TilePlan& tiles, const RoomFacts& facts, const SiteIndex& sites, const NodeList& nodes,
                    int threads) {
  const TileCosts& costs = tiles.costs;
  const auto fits = [&](const Furnished& one) { return one.bytes() <= costs.free_shared_bytes(); };
  const auto cut = [&](const Tile& whole, int parts) {
    std::vector<Furnished> found;
    for (int part = 0; part < parts; ++part) {
      const Rows rows = Rows{whole.owned.y, whole.owned.height}.part(part, parts);
      const Tile tile = costs.tile({whole.owned.x, rows.first, whole.owned.width, rows.count}, whole.variant);
      found.push_back({tile, build_room(tile, costs, facts, sites, nodes),
                       costs.spills_bank(tile.variant) ? 0 : costs.bank_bytes(tile.variant, tile.warps)});
    }
    return found;
  };
  std::vector<std::vector<Furnished>> furnished(tiles.tiles.size());
  parallel_for(threads, static_cast<int>(furnished.size()), [&](int i) {
    furnished[i] = cut(tiles.tiles[i], 1);
    if (fits(furnished[i][0]) || !furnished[i][0].room.has_nodes) return;
    for (int parts = 2; parts <= std::min(most_parts, tiles.tiles[i].owned.height); ++parts) {
      if (std::vector<Furnished> smaller = cut(tiles.tiles[i], parts); std::ranges::all_of(smaller, fits)) {
        furnished[i] = std::move(smaller);
        return;
      }
    }
  });

  RoomPlan plan;
  const auto raise = [](std::int64_t& most, std::int64_t bytes) { most = std::max(most, bytes); };
  tiles.tiles.clear();
  for (const std::vector<Furnished>& parts : furnished) {
    for (const Furnished& one : parts) {
      Tile& tile = tiles.tiles.emplace_back(one.tile);
      plan.images.insert(plan.images.end(), one.room.bytes.begin(), one.room.bytes.end());
      tile.image = static_cast<int>((std::ssize(plan.images) - one.room.image_bytes) / image_unit);
      tile.image_length = static_cast<int>(one.room.image_bytes / image_unit);
      tile.room_at = static_cast<std::int16_t>(fits(one) ? one.bank_bytes / image_unit : -1);
      const std::int64_t bank_bytes = costs.bank_bytes(tile.variant, tile.warps);
      tile.keeps_stage = bank_bytes > 0 || tile.image_length > 0;
      raise(plan.shared_bytes, fits(one) ? one.bytes() : one.bank_bytes);
      raise(plan.spilled_bank_bytes, bank_bytes - one.bank_bytes);
      raise(plan.spilled_room_bytes, fits(one) ? 0 : one.room.value_bytes);
    }
  }
  return plan;
}

}  // namespace stencilsim::cuda
