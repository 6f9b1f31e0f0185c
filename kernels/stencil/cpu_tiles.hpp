// 2D stencils on the CPU: tiles in the cache that are dealt out to threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/stencil/cpu_rows.hpp"
#include "kernels/stencil/tile.hpp"

namespace stencilsim::detail {

inline constexpr TileLimits cpu_tile_limits{.row_bytes = 2048,
                                            .rows_for_one_step = 32,
                                            .rows_for_several = 96,
                                            .most_bytes = 4 << 20,
                                            .most_steps = 8};

/// Takes the formula by value, so that the compiler knows that no store changes it.
template <class Real, class Formula>
inline void compute_tile(Formula formula, const Tile<Real>& tile, int step, int width) {
  const Region computed = tile.computed(step);
  const int end = computed.x + computed.width;
  for (int y = computed.y; y < computed.y + computed.height; ++y) {
    // Split the row into runs at the places where x wraps around.
    for (int x = computed.x, count = 0; x < end; x += count) {
      const TileCell<Real> first = tile.cell(step, x, y);
      count = std::min(end - x, width - first.x);
      compute_run(formula, first, count, tile.after(step, x, y));
    }
  }
}

template <class Real, class Formula>
void run_on_cpu(const Formula& formula, const Device& device, const Round<Real>& round,
                const std::optional<TileShape>& shape) {
  const DeviceOptions& options = device.options();
  const int width = round.domain.along_x.size;
  if (!shape) return run_plain_step(PlainStep<Real, Formula>{round, formula}, options.threads);
  const Extent tiles = Tile<Real>::count(round, *shape);
  const auto count = static_cast<int>(tiles.cells());
  std::atomic<int> next = 0;
  parallel_for(options.threads, std::min(options.threads, count), [&](int /*thread*/) {
    [[maybe_unused]] const DenormalsAsOnGpu<Real> denormals;
    const ThreadMemory<Real> memory(shape->planes * shape->plane_size);
    for (int i = next++; i < count; i = next++) {
      const Tile<Real> tile(round, *shape, i % tiles.width, i / tiles.width, memory.data());
      for (int input = 0; input <= constant_count<Formula>; ++input)
        load_rows(round, input, tile.plane(input), shape->pitch(), tile.loaded());
      for (int step = 0; step < round.steps; ++step) {
        cpu::run_with(options.widest_vectors, [&] { compute_tile(formula, tile, step, width); });
        if (tile.meets_a_side(step))
          for_cells_outside(tile.computed(step), tile.needed(step),
                            [&](int x, int y) { tile.settle(step, x, y); });
      }
    }
  });
}

}  // namespace stencilsim::detail
