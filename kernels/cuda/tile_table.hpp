// What a GPU kernel is told of its tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/core/turned_stretch.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

/// The work of one block. It computes a rim around what it owns, and throws the rim away.
struct alignas(16) Tile {
  Region owned;
  std::uint8_t variant = 0;
  std::uint8_t warps = 0;
  /// Whether an even or an odd number of its block's tiles come through the stage before this one; negative
  /// if this one does not.
  std::int8_t stage_phase = -1;
  /// Whether it has a bank or a room in the stage's place, so that the block's next tile has to wait for its
  /// end. See also share_banks().
  bool keeps_stage = false;
  /// Beyond a wall the rim is thin.
  std::uint8_t rim_west = 0;
  std::uint8_t rim_south = 0;
  /// The distance of its room from the stage, in the images' units of 16 bytes; negative if the room does not
  /// fit into shared memory.
  std::int16_t room_at = 0;
  /// Where its room's image begins among the images, and its length; 0 without a room.
  int image = 0;
  int image_length = 0;

  [[nodiscard]] constexpr bool is_staged() const { return stage_phase >= 0; }
  /// The first cell that it computes.
  [[nodiscard]] constexpr int first_column() const { return owned.x - rim_west; }
  [[nodiscard]] constexpr int first_row() const { return owned.y - rim_south; }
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

/// Memory for each block, for what does not fit into shared memory.
struct Spill {
  std::byte* start;
  std::int64_t block_bytes;
};

/// The longest of a MarginTable's stretches.
inline constexpr int margin_stretch_length = 4;

/// For each tile, the stretches that refill the margins among the cells that it loads.
struct MarginTable {
  /// Where each tile's begin, and the last one's end.
  const int* starts;
  const TurnedStretch* stretches;
  /// The rounds from one refill to the next; 0 if this launch refills nothing.
  int rounds;
};

/// The driver's CUtensorMap, which describes an array to TMA. NVRTC has no header for it.
struct alignas(128) TensorMap {
  std::uint64_t opaque[16];
};

struct TileTable {
  /// For TMA: the loaded fields that cover the grid.
  TensorMap stage_sources[max_staged_fields];
  /// The height of a box; 0 if no tile is staged.
  int stage_rows;

  const Tile* tiles;
  int tile_count;
  int first_step;
  int first_round;
  int rounds;
  Chain chain;
  /// See room_image.hpp.
  const std::byte* images;
  Spill rooms;
  /// Only the last variant's bank can spill. Then those of all its tiles do.
  Spill banks;
  MarginTable margins;
};

}  // namespace stencilsim::cuda
