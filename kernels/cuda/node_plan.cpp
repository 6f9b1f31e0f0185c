#include "kernels/cuda/node_plan.hpp"

#include <bit>

namespace stencilsim::cuda {
namespace {

constexpr int values_per_slot = sizeof(EdgeSlot<float>) / sizeof(float);

/// Adds a tile's room to the plan.
void add_room(NodePlan& plan, const Tile& tile, Region computed, ThreadShape shape, const NodeList& list) {
  const std::vector<ListedNode> nodes = list.for_tile(computed);
  const auto first_node = static_cast<int>(plan.nodes.size());
  const auto first_thread = static_cast<int>(plan.thread_edges.size());
  plan.rooms.push_back({first_node, first_node + static_cast<int>(nodes.size()), first_thread});
  plan.thread_edges.resize(first_thread + (nodes.empty() ? 0 : block_threads));
  const std::span threads = std::span(plan.thread_edges).subspan(first_thread);

  struct Holder {
    ThreadEdges& thread;
    unsigned bit;
  };
  const auto holder = [&](const ListedNode& node, int side) {
    const auto [axis, dx, dy] = NodeEdge::on(side);
    const int x = node.x + dx - computed.x;
    const int y = node.y + dy - computed.y;
    return Holder{threads[y / shape.rows * warp_lanes + x / shape.columns],
                  1U << (2 * (y % shape.rows * shape.columns + x % shape.columns) + axis)};
  };
  for (const ListedNode& node : nodes) {
    for (int side = 0; side < NodeEdge::count; ++side)
      holder(node, side).thread.bits |= holder(node, side).bit;
  }
  int slots = 0;
  for (ThreadEdges& thread : threads) {
    thread.first_slot = slots;
    slots += std::popcount(thread.bits);
  }
  int place = slots * values_per_slot;
  for (const ListedNode& node : nodes) {
    RoomNode& added = plan.nodes.emplace_back(RoomNode{node.first_branch,
                                                       static_cast<std::uint16_t>(node.branch_count),
                                                       static_cast<std::uint16_t>(node.state_count),
                                                       {},
                                                       place,
                                                       static_cast<int>(tile.owned.contains(node.x, node.y)),
                                                       node.first_state});
    for (int side = 0; side < NodeEdge::count; ++side) {
      const auto [thread, bit] = holder(node, side);
      added.slots[side] = thread.first_slot + std::popcount(thread.bits & (bit - 1));
    }
    place += node.state_count;
  }
  plan.room_values.push_back(place);
}

}  // namespace

NodePlan plan_nodes(const TilePlan& tiles, const NodeList& nodes, std::span<const VariantShape> variants) {
  NodePlan plan;
  if (nodes.all().empty()) return plan;
  for (const Tile& tile : tiles.tiles)
    add_room(plan, tile, tile.owned.grown(tiles.rim), variants[tile.variant].thread, nodes);
  return plan;
}

}  // namespace stencilsim::cuda
