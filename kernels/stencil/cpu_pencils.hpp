// 3D stencils on the CPU: pencils are dealt out to threads, and their rings stay in the cache.
#pragma once

#include <atomic>

#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/stencil/cpu_rows.hpp"
#include "kernels/stencil/pencil.hpp"

namespace stencilsim::detail {

inline constexpr PencilLimits cpu_pencil_limits{
    .row_bytes = 2048, .least_rows = 4, .most_rows = 16, .most_bytes = 8 << 20};

/// Takes the formula by value, so that the compiler knows that no store changes it.
template <class Real, class Formula>
inline void compute_rows(Formula formula, const Pencil<Real>& pencil, int z) {
  const Region computed = pencil.computed(z);
  if (computed.width == 0) return;
  for (int y = computed.y; y < computed.y + computed.height; ++y)
    compute_run(formula, pencil.cell(computed.x, y, z), computed.width, pencil.result(computed.x, y, z));
}

template <class Real, class Formula>
void march_on_cpu(const Formula& formula, const Device& device, const Round<Real>& round) {
  constexpr int inputs = 1 + constant_count<Formula>;
  const DeviceOptions& options = device.options();
  std::optional<PencilShape> shape =
      PencilShape::fit(cpu_pencil_limits, sizeof(Real), round.domain.reach, inputs);
  if (!shape || device.kind() == DeviceKind::reference)
    return run_plain_step(PlainStep<Real, Formula, true>{round, formula}, options.threads);
  const Extent3 cells = round.written_cells();
  const auto workers = static_cast<int>(
      std::clamp<std::int64_t>(cells.cells() / cells_per_portion, 1, std::max(1, options.threads)));
  shape->share_out(cells, workers);
  const auto count = static_cast<int>(shape->count_in(cells).cells());
  std::atomic<int> next = 0;
  parallel_for(options.threads, std::min(workers, count), [&](int /*thread*/) {
    [[maybe_unused]] const DenormalsAsOnGpu<Real> denormals;
    const ThreadMemory<Real> memory(inputs * shape->ring_size() + cpu_batch_bytes / sizeof(Real));
    for (int i = next++; i < count; i = next++) {
      const Pencil<Real> pencil(round, *shape, i, memory.data());
      const Region loaded = pencil.loaded();
      for (int newest = pencil.loaded_planes().first; newest < pencil.loaded_planes().end(); ++newest) {
        for (int input = 0; input < inputs; ++input)
          load_rows(round, input, pencil.place(input, loaded.x, loaded.y, newest), shape->pitch(), loaded,
                    newest);
        const int z = newest - shape->rim.above;
        if (z < pencil.planes().first) continue;
        cpu::run_with(options.widest_vectors, [&] { compute_rows(formula, pencil, z); });
        if (pencil.has_cells_to_carry(z))
          for_cells_outside(pencil.computed(z), pencil.owned(), [&](int x, int y) { pencil.carry(x, y, z); });
      }
    }
  });
}

}  // namespace stencilsim::detail
