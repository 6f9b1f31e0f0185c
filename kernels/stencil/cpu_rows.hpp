// The CPU's loops along x, for 2D and 3D grids alike: the reference's, and those of tiles and pencils.
#pragma once

#include <algorithm>
#include <concepts>
#include <memory>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/stencil/round.hpp"
#include "kernels/stencil/weighted_sum.hpp"

namespace stencilsim::detail {

struct KeepDenormals {};
/// Flushes denormals to zero only in float32, as a GPU does.
template <class Real>
using DenormalsAsOnGpu = std::conditional_t<std::is_same_v<Real, float>, cpu::FlushDenormals, KeepDenormals>;

template <class Real, class Formula, bool Is3d>
void run_plain_step(const PlainStep<Real, Formula, Is3d>& step, int threads) {
  const Extent extent = step.extent();
  parallel_rows(threads, extent.height, extent.width, [&](int row) {
    [[maybe_unused]] const DenormalsAsOnGpu<Real> denormals;
    for (int x = 0; x < extent.width; ++x) step(x, row);
  });
}

/// A thread's own memory for its tiles or rings. It starts on a cache line, so that fewer vectors span two.
template <class Real>
class ThreadMemory {
 public:
  explicit ThreadMemory(std::size_t values)
      : lines_(std::make_unique_for_overwrite<Line[]>(ceil_div(values * sizeof(Real), sizeof(Line)))) {}

  [[nodiscard]] Real* data() const { return reinterpret_cast<Real*>(lines_.get()); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::unique_ptr<Line[]> lines_;
};

/// Copies a region of an input into rows that lie `pitch` apart. `z` is left out on a 2D grid.
template <class Real>
void load_rows(const Round<Real>& round, int input, Real* to, int pitch, Region loaded,
               std::same_as<int> auto... z) {
  const Region plain = common_part(loaded, round.plain_cells());
  const int west = plain.x - loaded.x;
  for (int y = loaded.y; y < loaded.y + loaded.height; ++y) {
    Real* const row = to + (y - loaded.y) * pitch;
    if (const Origin<Real> origin = round.domain.origin_of(input, plain.x, y, z...); origin.is_fixed) {
      std::fill_n(row + west, plain.width, origin.value);
    } else {
      std::copy_n(round.address(input, origin), plain.width, row + west);
    }
    for (int i = 0; i < west; ++i) row[i] = round.read(input, loaded.x + i, y, z...);
    for (int i = west + plain.width; i < loaded.width; ++i) row[i] = round.read(input, loaded.x + i, y, z...);
  }
}

/// Calls visit(x, y) for the cells of `all` that are outside a part of it.
template <class Visit>
void for_cells_outside(Region part, Region all, const Visit& visit) {
  for (int y = all.y; y < all.y + all.height; ++y) {
    for (int x = all.x; x < all.x + all.width; ++x) {
      if (part.contains(x, y)) {
        x += part.width - 1;
      } else {
        visit(x, y);
      }
    }
  }
}

/// Weights are applied to whole batches, and so may read this much beyond the end of a run.
inline constexpr int cpu_batch_bytes = 256;

template <class Real, class Formula, class Cell>
inline void compute_run(const Formula& formula, Cell first, int count, Real* __restrict out) {
  for (int i = 0; i < count; ++i) out[i] = formula(first.east_by(i));
}

template <class Real, class Cell>
inline void compute_run(const WeightedSum<Real>& formula, Cell first, int count, Real* out) {
  constexpr int batch = cpu_batch_bytes / sizeof(Real);
  Real last[batch];
  for (int done = 0; done < count; done += batch, first.field += batch) {
    const bool is_whole = count - done >= batch;
    formula.template sum_batch<batch, 1, 1>(first, first.pitch, is_whole ? out + done : last);
    if (!is_whole) std::copy_n(last, count - done, out + done);
  }
}

}  // namespace stencilsim::detail
