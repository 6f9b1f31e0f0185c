// Makes the image of one tile's room: see room_image.hpp.
#pragma once

#include <cstring>
#include <vector>

#include "kernels/core/node_list.hpp"
#include "kernels/core/site_index.hpp"
#include "kernels/cuda/room_image.hpp"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

/// One of a rule's tables, on the host.
struct RecordTable {
  int record_bytes = 0;
  std::vector<std::byte> bytes = {};

  [[nodiscard]] std::span<const std::byte> records(std::size_t first, std::size_t count = 1) const {
    return std::span(bytes).subspan(first * record_bytes, count * record_bytes);
  }
};

/// What rooms hold of a rule.
struct RoomFacts {
  RecordTable branches;
  RecordTable layers;

  template <class Real>
  [[nodiscard]] BranchOutline<Real> outline(std::size_t branch) const {
    BranchOutline<Real> found{};
    std::memcpy(&found, branches.records(branch).data(), sizeof found);
    return found;
  }
};

struct BuiltRoom {
  /// The threads' entries, and then the image. Both are whole units long.
  std::vector<std::byte> bytes;
  std::int64_t image_bytes = 0;
  /// The size of the values that follow the image.
  std::int64_t value_bytes = 0;
  bool has_nodes = false;
};

/// The nodes that a tile has to advance.
std::vector<ListedNode> nodes_of(const Tile& tile, const TileCosts& costs, const NodeList& nodes);

/// The result is empty if the tile has neither sites nor nodes.
BuiltRoom build_room(const Tile& tile, const TileCosts& costs, const RoomFacts& facts, const SiteIndex& sites,
                     const NodeList& nodes);

}  // namespace stencilsim::cuda
