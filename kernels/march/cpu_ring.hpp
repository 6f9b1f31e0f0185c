// Where a pipeline's planes lie in a CPU thread's memory.
#pragma once

#include <vector>

#include "kernels/core/extent.hpp"
#include "kernels/march/pipeline.hpp"

namespace stencilsim::march {

/// Plane z of all sheets is in one slot, z modulo their number. A sheet overwrites an earlier one of its
/// field wherever it can, which keeps the ring in the cache. Rows follow one another without a gap, so a pass
/// can take several as one.
struct Ring {
  Ring(const Pipeline& line, Extent tile, int grid_width, int value_bytes);

  [[nodiscard]] int start_of(int sheet) const { return places[sheet] * plane_values + pitch + line_values; }
  [[nodiscard]] std::size_t values() const { return std::size_t{1} * slots * slot_values; }

  int line_values;
  /// Whole rows need no rim along x: each end of a row is copied beyond the other.
  bool closes_rows;
  int rim_x;
  int pitch;
  int plane_values;
  /// For each sheet, which of a slot's planes it takes.
  std::vector<int> places;
  int slot_values = 0;
  int slots = 0;
};

}  // namespace stencilsim::march
