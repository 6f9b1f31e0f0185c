#include "kernels/cpu/ring_memory.hpp"

#include <algorithm>

namespace stencilsim::cpu {

template <class Real>
void RingRow::find_key_runs(int field, Span span) {
  constexpr int line = line_bytes / sizeof(Real);
  const Real* const keys =
      reinterpret_cast<const Real*>(values) + std::ptrdiff_t{field} * ring_field_stride(sizeof(Real));
  for (int begin = span.begin; begin < span.end; begin += line) {
    Tag<Real> differences = 0;
    for (int i = begin; i < begin + line; ++i) differences |= tag_in(keys[i]) ^ tag_in(keys[begin]);
    for (int i = begin; i < begin + (differences == 0 ? 1 : line); ++i) {
      const auto tag = static_cast<int>(tag_in(keys[i]));
      if (tag == 0) continue;
      const auto run = std::find_if(key_runs.rbegin(), key_runs.rend(), [&](const KeyRun& earlier) {
        return earlier.field == field && earlier.tag == tag && earlier.end >= begin &&
               earlier.is_pure == (differences == 0);
      });
      if (run == key_runs.rend()) {
        key_runs.push_back({field, tag, begin, begin + line, differences == 0});
      } else {
        run->end = begin + line;
      }
    }
  }
}

template void RingRow::find_key_runs<float>(int field, Span span);
template void RingRow::find_key_runs<double>(int field, Span span);

RingMemory::RingMemory(const Grid& grid, const RuleSpec& rule, const TilePlan& plan, int rows) {
  const std::ptrdiff_t value = rule.value_bytes;
  const std::ptrdiff_t row_stride =
      value * (rule.array_count(grid.layers()) | 1) * ring_field_stride(rule.value_bytes);
  const std::ptrdiff_t padding = value * max_rim;
  values_ = Buffer<std::byte>(grid.device(), rows * row_stride + 2 * padding);
  node_states_ = Buffer<std::byte>(grid.device(), rows * value * plan.node_states);
  for (int i = 0; i < rows; ++i) {
    rows_.push_back(
        {values_.data() + padding + i * row_stride, node_states_.data() + i * value * plan.node_states});
  }
  int tallest = 0;
  for (const Tile& tile : plan.tiles) tallest = std::max(tallest, tile.computed.height);
  // Each array is loaded and stored, and at worst a cell at a time.
  coming_lines_.resize(2 * sweep_rows * row_stride / value);
  for (int y = 0; y < tallest + 2 * max_rim; ++y) of_tile_rows_.push_back(&rows_[y % rows]);
}

}  // namespace stencilsim::cpu
