// What a GPU kernel is told of its tiles, and of their sites and nodes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/core/nodes.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

/// The work of one block. It computes a rim around what it owns, and throws the rim away.
struct alignas(16) Tile {
  Region owned;
  int variant = 0;
  /// Where its threads' entries begin in SitePlan::thread_entries; negative if it has no sites.
  int site_list = -1;
  /// Whether the tile comes through the stage in shared memory.
  int is_staged = 0;
};

/// Only a rule's first fields can have sites.
inline constexpr int site_fields = 5;

/// One thread's sites in one field. Each table has a word for every row from its first with a site to its
/// last.
struct alignas(16) ThreadSites {
  /// A bit for each row.
  std::uint16_t driven_rows = 0;
  std::uint16_t tapped_rows = 0;
  /// A bit for each cell that is cleared before it is driven.
  std::uint32_t set_cells = 0;
  /// Where the word of row 0 would be.
  int first_drive = 0;
  int first_tap = 0;
};

template <class Real>
struct EdgeSlot {
  Real taken;
  /// What is given by the node in the edge's own cell, and by the one at its other end.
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
  /// Indices into NodePlan::nodes.
  int first_node = 0;
  int end_node = 0;
  /// An index into NodePlan::thread_edges.
  int first_thread = 0;
  /// The room's distance from the stage in bytes; negative if it does not fit into shared memory.
  int shared_at = 0;
};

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
  /// A counter for each tile.
  unsigned* rounds_done;
  unsigned rounds_before;
  unsigned* tickets_taken;
  unsigned tickets_before;
  /// Whether a block takes its next tile before it begins this one.
  bool draws_ahead;
};

/// The driver's CUtensorMap, which describes an array to TMA. NVRTC has no header for it.
struct alignas(128) TensorMap {
  std::uint64_t opaque[16];
};

struct TileTable {
  /// For TMA: the fields that a staged tile loads, in boxes of `stage_box` cells.
  TensorMap stage_sources[max_staged_fields];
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
