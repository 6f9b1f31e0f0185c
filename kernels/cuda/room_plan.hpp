// Gives each tile its bank and its room, in shared memory if they fit.
#pragma once

#include "kernels/cuda/room_builder.hpp"
#include "kernels/cuda/tile_plan.hpp"

namespace stencilsim::cuda {

struct RoomPlan {
  std::vector<std::byte> images;
  /// The most that any tile takes of shared memory, and of main memory for what does not fit there.
  std::int64_t shared_bytes = 0;
  std::int64_t spilled_bank_bytes = 0;
  std::int64_t spilled_room_bytes = 0;
};

/// Enters the rooms in the tiles. It cuts a tile into smaller ones if their nodes then fit.
RoomPlan plan_rooms(TilePlan& tiles, const RoomFacts& facts, const SiteIndex& sites, const NodeList& nodes,
                    int threads);

}  // namespace stencilsim::cuda
