// Maps and reductions, on whichever device. Their GPU code is compiled apart from their users: a .cu file
// that includes kernels/cuda/maps.cuh instantiates cuda::Maps or cuda::RowSums for each.
#pragma once

#include <vector>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/formulas.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"

namespace stencilsim {

namespace cuda {
template <class Map>
struct Maps {
  static void run(Device& device, Extent extent, const Map& map);
};
template <class Term>
struct RowSums {
  /// `sums` is on the host.
  static void run(Device& device, int width, Rows rows, const Term& term, typename Term::Total* sums);
};
}  // namespace cuda

/// Calls map(x, y) on the device, for each point of an extent. No call may read what another writes. A map
/// may instead give a row(y), which is called with each x below its own `length`. One that does much at each
/// point may state its work_per_point(), in cells, and then gets more threads.
template <class Map>
void for_each(Device& device, Extent extent, const Map& map) {
  if constexpr (built_with_cuda) {
    if (device.kind() == DeviceKind::cuda) return cuda::Maps<Map>::run(device, extent, map);
  }
  int row_work = extent.width;
  if constexpr (requires { map.work_per_point(); }) row_work *= map.work_per_point();
  parallel_rows(device.options().threads, extent.height, row_work, [&](int y) {
    // As on a GPU, so that both give the same bits.
    const cpu::FlushDenormals flush;
    cpu::run_with(device.options().widest_vectors, [&] {
      const int width = extent.width;
      // Each loop works on a local copy, which the compiler knows that no store changes.
      if constexpr (HasRows<Map>) {
        const auto row = map.row(y);
#pragma omp simd
        for (int x = 0; x < row.length; ++x) row(x);
      } else if constexpr (HasRunTimeFormulas<Map>) {
        const Map local = map;
        local.formulas.over_cells(
            width, [&](int x) { return local.formula_inputs(x, y); },
            [&](int x, const auto& outputs) { local(x, y, outputs); });
      } else {
        const Map local = map;
        STENCILSIM_INDEPENDENT_ITERATIONS
        for (int x = 0; x < width; ++x) call_at(local, x, y);
      }
    });
  });
}

/// Adds up term(x, y) over an extent. Term::Total starts empty and has +=. Rows are summed on the device,
/// and then in order, so the result depends on neither the threads nor the ranks.
template <class Term>
class Reduction {
 public:
  using Total = typename Term::Total;

  Reduction(Device& device, Extent extent)
      : device_(device), team_(Team::alone()), width_(extent.width), rows_{0, extent.height} {}
  explicit Reduction(const Grid& grid) : Reduction(grid, grid.extent()) {}
  /// Over the grid's nodes, say. Rows beyond the grid's own go to the last rank.
  Reduction(const Grid& grid, Extent extent)
      : device_(grid.device()), team_(grid.team()), width_(extent.width), rows_(grid.slab().own) {
    if (rows_.end() == grid.extent().height) rows_.count = extent.height - rows_.first;
  }

  Total operator()(const Term& term) const {
    Total total{};
    team_.gather<Total>(sum_rows(term), [&](std::span<const Total> rows) {
      for (const Total& row : rows) total += row;
    });
    return team_.from_leader(total);
  }

 private:
  [[nodiscard]] std::vector<Total> sum_rows(const Term& term) const {
    std::vector<Total> sums(rows_.count);
    if constexpr (built_with_cuda) {
      if (device_.kind() == DeviceKind::cuda) {
        cuda::RowSums<Term>::run(device_, width_, rows_, term, sums.data());
        return sums;
      }
    }
    parallel_rows(device_.options().threads, rows_.count, width_, [&](int row) {
      Total total{};
      const int y = rows_.first + row;
      if constexpr (HasRunTimeFormulas<Term>) {
        term.formulas.template over_cells<true>(
            width_, [&](int x) { return term.formula_inputs(x, y); },
            [&](int x, const auto& outputs) { total += term(x, y, outputs); });
      } else {
        for (int x = 0; x < width_; ++x) total += call_at(term, x, y);
      }
      sums[row] = total;
    });
    return sums;
  }

  Device& device_;
  Team& team_;
  int width_;
  Rows rows_;
};

}  // namespace stencilsim
