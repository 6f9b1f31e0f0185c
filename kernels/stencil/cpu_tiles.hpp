// Stencils on the CPU: the reference's plain loop, and tiles in the cache that are dealt out to threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/stencil/tile.hpp"
#include "kernels/stencil/weighted_sum.hpp"

namespace stencilsim::detail {

inline constexpr TileLimits cpu_tile_limits{.row_bytes = 2048,
                                            .rows_for_one_step = 32,
                                            .rows_for_several = 96,
                                            .most_bytes = 4 << 20,
                                            .most_steps = 8};

struct KeepDenormals {};
/// Flushes denormals to zero only in float32, as a GPU does.
template <class Real>
using DenormalsAsOnGpu = std::conditional_t<std::is_same_v<Real, float>, cpu::FlushDenormals, KeepDenormals>;

template <class Real>
void load_tile(const Round<Real>& round, const Tile<Real>& tile, int pitch, int input) {
  const Region loaded = tile.loaded();
  const Region plain = common_part(loaded, round.plain_cells());
  for (int y = loaded.y; y < loaded.y + loaded.height; ++y) {
    Real* const row = tile.plane(input) + (y - loaded.y) * pitch;
    const int west = plain.x - loaded.x;
    const Origin<Real> origin = round.domain.origin_of(input, plain.x, y);
    if (origin.is_fixed) {
      std::fill_n(row + west, plain.width, origin.value);
    } else {
      std::copy_n(round.address(input, origin), plain.width, row + west);
    }
    for (int i = 0; i < west; ++i) row[i] = round.read(input, loaded.x + i, y);
    for (int i = west + plain.width; i < loaded.width; ++i) row[i] = round.read(input, loaded.x + i, y);
  }
}

template <class Real>
void settle_tile(const Tile<Real>& tile, int step) {
  const Region needed = tile.needed(step);
  const Region computed = tile.computed(step);
  for (int y = needed.y; y < needed.y + needed.height; ++y) {
    for (int x = needed.x; x < needed.x + needed.width; ++x) {
      if (computed.contains(x, y)) {
        x += computed.width - 1;
      } else {
        tile.settle(step, x, y);
      }
    }
  }
}

template <class Real, class Formula>
inline void compute_run(const Formula& formula, TileCell<Real> first, int count, Real* __restrict out) {
  for (int i = 0; i < count; ++i) {
    out[i] = formula(TileCell<Real>{first.x + i, first.y, first.field + i, first.constants + i, first.pitch,
                                    first.plane_size});
  }
}

template <class Real>
inline void compute_run(const WeightedSum<Real>& formula, TileCell<Real> first, int count, Real* out) {
  constexpr int batch = 256 / sizeof(Real);
  Real last[batch];
  for (int done = 0; done < count; done += batch, first.field += batch) {
    const bool is_whole = count - done >= batch;
    formula.template sum_batch<batch, 1, 1>(first, first.pitch, is_whole ? out + done : last);
    if (!is_whole) std::copy_n(last, count - done, out + done);
  }
}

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
  if (!shape) {
    const PlainStep<Real, Formula> step{round, formula};
    return parallel_rows(options.threads, round.written.count, width, [&](int row) {
      [[maybe_unused]] const DenormalsAsOnGpu<Real> denormals;
      for (int x = 0; x < width; ++x) step(x, row);
    });
  }
  const Extent tiles = Tile<Real>::count(round, *shape);
  const auto count = static_cast<int>(tiles.cells());
  std::atomic<int> next = 0;
  parallel_for(options.threads, std::min(options.threads, count), [&](int /*thread*/) {
    [[maybe_unused]] const DenormalsAsOnGpu<Real> denormals;
    const auto memory = std::make_unique_for_overwrite<Real[]>(shape->planes * shape->plane_size);
    for (int i = next++; i < count; i = next++) {
      const Tile<Real> tile(round, *shape, i % tiles.width, i / tiles.width, memory.get());
      for (int input = 0; input <= constant_count<Formula>; ++input)
        load_tile(round, tile, shape->pitch(), input);
      for (int step = 0; step < round.steps; ++step) {
        cpu::run_with(options.widest_vectors, [&] { compute_tile(formula, tile, step, width); });
        if (tile.meets_a_side(step)) settle_tile(tile, step);
      }
    }
  });
}

}  // namespace stencilsim::detail
