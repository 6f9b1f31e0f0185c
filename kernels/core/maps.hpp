// Maps and reductions, on whichever device. Their GPU code is compiled apart from their users: a .cu file
// that includes kernels/cuda/maps.cuh instantiates cuda::Maps or cuda::RowSums for each.
#pragma once

#include <vector>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/formulas.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/row_groups.hpp"

namespace stencilsim {

namespace cuda {
template <class Map>
struct Maps {
  static void run(Device& device, Extent extent, const Map& map);
};
template <class Term>
struct RowSums {
  /// `sums` is on the host.
  static void run(Device& device, int width, RowGroups groups, const Term& term, typename Term::Total* sums);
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

  /// `plane` is that of a Slab.
  Reduction(Device& device, Extent extent, int plane = 1)
      : device_(device), team_(Team::alone()), width_(extent.width), groups_{{0, extent.height}, plane} {}
  /// With a feature, it may leave out the blocks that lack it.
  explicit Reduction(const Grid& grid, Features where = 0) : Reduction(grid, grid.extent()) {
    if (where != 0) sparse_ = {&grid, where};
  }
  /// Over the grid's nodes, say. Rows beyond the grid's own go to the last rank.
  Reduction(const Grid& grid, Extent extent)
      : device_(grid.device()),
        team_(grid.team()),
        width_(extent.width),
        groups_{grid.slab().own, grid.slab().plane} {
    if (Rows& rows = groups_.rows; rows.end() == grid.extent().height)
      rows.count = extent.height - rows.first;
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
    std::vector<Total> sums(groups_.count());
    if constexpr (built_with_cuda) {
      if (device_.kind() == DeviceKind::cuda) {
        cuda::RowSums<Term>::run(device_, width_, groups_, term, sums.data());
        return sums;
      }
    }
    parallel_rows(device_.options().threads, groups_.count(), width_ * groups_[0].count, [&](int group) {
      Total total{};
      const Rows rows = groups_[group];
      for (int y = rows.first; y < rows.end(); ++y) add_row(term, y, total);
      sums[group] = total;
    });
    return sums;
  }

  [[gnu::always_inline]] void add_row(const Term& term, int y, Total& total) const {
    if constexpr (HasRunTimeFormulas<Term>) {
      term.formulas.template over_cells<true>(
          width_, [&](int x) { return term.formula_inputs(x, y); },
          [&](int x, const auto& outputs) { total += term(x, y, outputs); });
    } else {
      const auto [grid, where] = sparse_;
      const int length = grid != nullptr ? block_side : width_;
      for (int first = 0; first < width_; first += length) {
        if (grid != nullptr &&
            (grid->features().of_block(first / block_side, (y - grid->slab().stored().first) / block_side) &
             where) == 0)
          continue;
        for (int x = first; x < std::min(first + length, width_); ++x) total += call_at(term, x, y);
      }
    }
  }

  Device& device_;
  Team& team_;
  int width_;
  RowGroups groups_;
  std::pair<const Grid*, Features> sparse_;
};

}  // namespace stencilsim
