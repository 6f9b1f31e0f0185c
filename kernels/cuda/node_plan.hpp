// Deals a grid's nodes out to the tiles that compute them, and their edges to the threads that hold those.
//
// A tile's nodes work in a room of their own. It has a slot for each edge, through which the edge's thread
// and the nodes at its ends hand values to one another, and then the nodes' states.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/node_list.hpp"
#include "kernels/cuda/tile_plan.hpp"

namespace stencilsim::cuda {

struct NodePlan {
  /// A room and its size for each tile, or none if the grid has no nodes.
  std::vector<Room> rooms;
  std::vector<std::int64_t> room_values;
  std::vector<RoomNode> nodes;
  std::vector<ThreadEdges> thread_edges;
};

NodePlan plan_nodes(const TilePlan& tiles, const NodeList& nodes, std::span<const VariantShape> variants);

}  // namespace stencilsim::cuda
