// A rule's values for the columns and rows of a tile, kept nearer than main memory.
#pragma once

#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class TileAxes {
  static constexpr Features with = Rule::variants[V].features;
  static constexpr ThreadShape shape = thread_shape<Rule, V>;
  /// Each lane has other columns, so theirs lie in registers, if the shape leaves room for them.
  static constexpr bool holds_columns = has_tuned_shapes<Rule> && needs_axis_values<Rule, with, 0>;

 public:
  /// (x, y) is the thread's first cell, as the rule sees it. The values are there after a barrier.
  __device__ __forceinline__ void load([[maybe_unused]] const Rule& rule, [[maybe_unused]] int x,
                                       [[maybe_unused]] int y) {
    if constexpr (holds_columns)
      for_constants<shape.columns>([&]<int K>() { columns_[K].of_axis[0] = rule.axis_values(0, x + K); });
    if constexpr (needs_axis_values<Rule, with, 1>) {
      constexpr int rows = shape.rows;
      const auto r = static_cast<int>(lane());
      // A warp has places of its own, whatever the variant, since others may still be at the last tile.
      rows_ = static_cast<int>(uniform(warp())) * SharedLayout<Rule>::most_rows;
      if (r < rows) of_row(r) = rule.axis_values(1, y + r);
    }
  }

  /// The values of the thread's column or row number i. `x` is that of the column.
  template <int Axis>
  __device__ __forceinline__ auto at([[maybe_unused]] const Rule& rule, [[maybe_unused]] int i,
                                     [[maybe_unused]] int x) const {
    if constexpr (Axis == 1) {
      return of_row(i);
    } else if constexpr (holds_columns) {
      return columns_[i].of_axis[0];
    } else {
      return rule.axis_values(0, x);
    }
  }

 private:
  __device__ __forceinline__ auto& of_row(int r) const {
    return reinterpret_cast<typename Rule::AxisValues*>(SharedLayout<Rule>::row_values())[rows_ + r];
  }

  OfAxes<Rule> columns_[shape.columns];
  int rows_ = 0;
};

}  // namespace stencilsim::cuda
