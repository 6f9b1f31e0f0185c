#include "kernels/cpu/row_ring.hpp"

#include <algorithm>

namespace stencilsim::cpu {

void RingRow::add(const KeyRun& run) {
  const auto earlier = std::find_if(key_runs.rbegin(), key_runs.rend(), [&](const KeyRun& other) {
    return other.field == run.field && other.tag == run.tag && other.is_pure == run.is_pure &&
           other.begin <= run.begin && other.end >= run.begin;
  });
  if (earlier == key_runs.rend()) {
    key_runs.push_back(run);
  } else {
    earlier->end = run.end;
  }
}

RowRing::RowRing(const Grid& grid, const RuleSpec& rule, const TilePlan& plan) {
  const int rows = plan.rows_in_flight();
  const std::ptrdiff_t value = rule.value_bytes;
  // Narrow rows lie side by side on a shelf, in the room that each field has for the longest. Odd numbers
  // of cache lines keep rows out of each other's cache sets.
  const std::ptrdiff_t row_bytes = (value * plan.largest.width) | line_bytes;
  const auto on_shelf = static_cast<int>(field_bytes / row_bytes);
  const std::ptrdiff_t shelf_bytes = (rule.array_count(grid.layers()) | 1) * std::ptrdiff_t{field_bytes};
  const std::ptrdiff_t padding = value * max_rim;
  values_ = Buffer<std::byte>(grid.device(), ceil_div(rows, on_shelf) * shelf_bytes + 2 * padding);
  node_states_ = Buffer<std::byte>(grid.device(), rows * value * plan.node_states);
  for (int i = 0; i < rows; ++i) {
    rows_.push_back({values_.data() + padding + i / on_shelf * shelf_bytes + i % on_shelf * row_bytes,
                     node_states_.data() + i * value * plan.node_states});
  }
  for (int y = 0; y < plan.largest.height + 2 * max_rim; ++y) of_tile_rows_.push_back(&rows_[y % rows]);
}

}  // namespace stencilsim::cpu
