// What a kernel is told beside its rule's own data.
#pragma once

#include <cuda.h>

#include "kernels/cuda/node_plan.hpp"
#include "kernels/cuda/site_plan.hpp"

namespace stencilsim::cuda {

struct SiteWords {
  const int* thread_entries;
  const ThreadSites* records;
  /// A row for each step from `first_step` on.
  const void* drives;
  int drive_pitch;
  void* taps;
  int tap_pitch;
  int first_step;
};

/// A NodePlan on the device.
struct NodeTable {
  /// Null if the grid has no nodes.
  const Room* rooms;
  const RoomNode* nodes;
  const ThreadEdges* thread_edges;
  /// Each block has this much here for a room that does not fit into shared memory.
  std::byte* spilled_rooms;
  std::int64_t room_bytes;
};

/// How blocks learn from one another when a launch has several rounds. The counts run on from launch to
/// launch.
struct Chain {
  const int* neighbours;
  int neighbours_per_tile;
  /// For each tile.
  unsigned* rounds_done;
  unsigned rounds_before;
  unsigned* tickets_taken;
  unsigned tickets_before;
  /// Whether a block takes its next tile before it begins this one.
  bool draws_ahead;
};

struct TileTable {
  /// For TMA: the fields that a staged tile loads, in boxes of `stage_box` cells.
  CUtensorMap stage_sources[max_staged_fields];
  Extent stage_box;
  int staged_fields;
  int staged_field_bytes;

  const Tile* tiles;
  int tile_count;
  Margin rim;
  int first_step;
  int first_round;
  int rounds;
  Chain chain;
  SiteWords sites;
  /// Each block has a bank here if the last variant has too many layers for shared memory; otherwise it is
  /// null.
  std::byte* spilled_banks;
  std::int64_t bank_bytes;
  NodeTable nodes;
};

}  // namespace stencilsim::cuda
