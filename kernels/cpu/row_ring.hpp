// The memory in which one thread keeps the rows of a tile that are in flight.
#pragma once

#include <vector>

#include "kernels/cpu/tile_plan.hpp"

namespace stencilsim::cpu {

/// Its rows are used in turn.
class RowRing {
 public:
  RowRing(const Grid& grid, const RuleSpec& rule, const TilePlan& plan);

  /// For a tile that computes the rows from this one on. A pass may look up to max_rim rows beyond it.
  [[nodiscard]] RingRows rows_from(int y) { return {of_tile_rows_.data(), y - max_rim}; }
  [[nodiscard]] FetchList& coming() { return coming_; }

 private:
  Buffer<std::byte> values_;
  Buffer<std::byte> node_states_;
  std::vector<RingRow> rows_;
  std::vector<RingRow*> of_tile_rows_;
  FetchList coming_;
};

}  // namespace stencilsim::cpu
