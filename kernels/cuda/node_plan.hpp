// Deals a grid's nodes out to the tiles that compute them, and their edges to the threads that hold those.
//
// A tile's nodes work in a room of their own. It has a slot for each edge, through which the edge's thread
// and the nodes at its ends hand values to one another, and then the nodes' states.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/nodes.hpp"
#include "kernels/cuda/tile_plan.hpp"

namespace stencilsim::cuda {

template <class Real>
struct EdgeSlot {
  Real taken;
  /// By the node in the edge's own cell, and by the one at its other end.
  Real given[2];
};

/// A thread's edges. It has a bit for each, at 2·cell + axis, and their slots follow one another.
struct alignas(4) ThreadEdges {
  static constexpr int most = 16;

  std::uint16_t bits = 0;
  std::uint16_t first_slot = 0;
};

struct alignas(16) RoomNode {
  int first_branch;
  std::uint16_t branch_count;
  std::uint16_t state_count;
  std::uint16_t slots[NodeEdge::count];
  /// Where its states begin in the room, and in their field.
  int place;
  int is_owned;
  std::int64_t first_state;
};

struct alignas(16) Room {
  /// In NodePlan::nodes.
  int first_node = 0;
  int end_node = 0;
  /// In NodePlan::thread_edges.
  int first_thread = 0;
  /// In bytes from the stage; negative if it does not fit into shared memory.
  int shared_at = 0;
};

struct NodePlan {
  /// For each tile. Both are empty if the grid has no nodes.
  std::vector<Room> rooms;
  std::vector<std::int64_t> room_values;
  std::vector<RoomNode> nodes;
  std::vector<ThreadEdges> thread_edges;
};

NodePlan plan_nodes(const TilePlan& tiles, const NodeList& nodes, std::span<const VariantShape> variants);

}  // namespace stencilsim::cuda
