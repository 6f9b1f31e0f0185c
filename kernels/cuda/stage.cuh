// The stage: shared memory into which a tile's fields are brought while the block works on the tile before,
// which has the same variant.
//
// They lie there in boxes, by [field][box][row][column]. TMA brings the fields that cover the grid. If the
// variant is staged whole, the threads bring its feature's fields: TMA would need a request for each block.
#pragma once

#include "kernels/core/launch.hpp"
#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class Stage {
  using Real = typename Rule::Real;
  using Word = typename ThreadLayout<Rule, V>::Word;
  static constexpr ThreadShape shape = thread_shape<Rule, V>;
  /// The feature whose fields come too.
  static constexpr Features feature = shape.is_staged_whole ? Rule::variants[V].features : 0;
  static constexpr int box_width = stage_box_width<Rule>;
  static constexpr int boxes_across = shape.columns * warp_lanes / box_width;

  /// Counts the fields before `End` that come from blocks, or the others.
  template <bool InBlocks, int End = field_count<Rule>>
  static constexpr int slots =
      static_cast<int>(std::count_if(Rule::fields.begin(), Rule::fields.begin() + End, [](FieldSpec field) {
        return (field.feature != 0) == InBlocks && field.used_with(feature) && field.loaded();
      }));

 public:
  static constexpr bool has(int f) { return Rule::fields[f].used_with(feature) && Rule::fields[f].loaded(); }

  __device__ __forceinline__ Stage(const Launch<Rule>& launch, const TileTable& table)
      : launch_(launch), table_(table) {}

  /// Returns when a tile's rows of this warp have arrived.
  __device__ __forceinline__ static void await(const Tile& tile) {
    if constexpr (feature != 0) await_copies();
    filled().wait_for(tile.stage_phase);
    __syncwarp();
  }

  /// Calls visit<F>(r, the thread's word of that row).
  template <class Visit>
  __device__ __forceinline__ void read(const Visit& visit) const {
    const unsigned x = lane() * shape.columns;
    const Real* const first =
        start() + (x / box_width * box_values() + warp() * shape.rows * box_width + x % box_width);
    STENCILSIM_UNROLL
    for (int r = 0; r < shape.rows; ++r) {
      const auto is_staged = [](int f) { return has(f); };
      for_constants<field_count<Rule>>(is_staged, [&]<int F>() {
        visit.template operator()<F>(r, *reinterpret_cast<const Word*>(first + offset<F>(r)));
      });
    }
  }

  /// The stored blocks of the first row that a thread brings of a feature, and of the last.
  struct Blocks {
    int first;
    int last;
  };

  [[nodiscard]] __device__ __forceinline__ Blocks find_blocks(const Tile& tile) const {
    static_assert(std::ranges::all_of(Rule::fields,
                                      [](FieldSpec field) {
                                        return !field.used_with(feature) || field.feature == 0 ||
                                               layout_index(field.feature) == layout_index(feature);
                                      }),
                  "only one layout of blocks can be staged");
    const Layout& layout = launch_.series.layouts[layout_index(feature)];
    // Beyond the grid any block will do, since the tile owns nothing that depends on those cells.
    const unsigned x =
        std::min<unsigned>(tile.first_column() + copied_column(), launch_.series.extent.width - 1);
    const auto at_row = [&](int r) {
      return layout.block_at(
          x, std::min<unsigned>(tile.first_row() + copied_row() + r, launch_.series.extent.height - 1));
    };
    return {at_row(0), at_row(shape.rows - 2)};
  }

  /// Each warp brings its own rows of the feature, two at a time, when it has read those of the tile before.
  __device__ __forceinline__ void fetch_feature(const Tile& tile, Blocks blocks) const {
    static_assert(2 * copying_lanes == warp_lanes && shape.rows % 2 == 0);
    static_assert(2 * shape.columns == thread_shape<Rule, 0>.columns && slots<true> <= slots<false>,
                  "the stage has room for the first variant's tile");
    Real* const to = start() + (copied_row() * box_width + copied_column());
    const unsigned x = tile.first_column() + copied_column();
    const unsigned y = tile.first_row() + copied_row();
    __syncwarp();
    STENCILSIM_UNROLL
    for (int r = 0; r < shape.rows; r += 2) {
      const std::int64_t index =
          Layout::in_block(((y + r) ^ y) < block_side ? blocks.first : blocks.last, x, y + r);
      const auto is_of_feature = [](int f) { return has(f) && Rule::fields[f].feature != 0; };
      for_constants<field_count<Rule>>(is_of_feature, [&]<int F>() {
        copy_later<tile_alignment * sizeof(Real)>(to + offset<F>(r),
                                                  launch_.template in<F>(table_.first_round) + index);
      });
    }
  }

  /// All threads call this, when all have read the tile before. A warp asks for a box.
  __device__ __forceinline__ void fetch_boxes(const Tile& tile) const {
    constexpr int boxes = slots<false> * boxes_across;
    static_assert(boxes <= warp_counts.back());
    const unsigned box = warp();
    if (lane() != 0 || box >= boxes) return;
    if (box == 0) filled().arrive_and_expect(boxes * box_values() * sizeof(Real));
    filled().fetch(start() + box * box_values(), &table_.stage_sources[box / boxes_across],
                   tile.first_column() + box % boxes_across * box_width, tile.first_row());
  }

 private:
  static constexpr int copying_lanes = box_width / tile_alignment;

  __device__ __forceinline__ static CopyBarrier& filled() {
    return SharedLayout<Rule>::queue_state().stage_filled;
  }
  __device__ __forceinline__ static Real* start() {
    return reinterpret_cast<Real*>(SharedLayout<Rule>::stage());
  }
  __device__ __forceinline__ static unsigned copied_column() {
    return lane() % copying_lanes * tile_alignment;
  }
  __device__ __forceinline__ static unsigned copied_row() {
    return warp() * shape.rows + lane() / copying_lanes;
  }

  __device__ __forceinline__ int box_values() const { return box_width * table_.stage_rows; }
  /// From a place in the first field to that in another, some rows higher.
  template <int F>
  __device__ __forceinline__ int offset(int rows) const {
    constexpr int slot = FieldOf<Rule, F>::feature == 0 ? slots<false, F> : slots<false> + slots<true, F>;
    return slot * boxes_across * box_values() + rows * box_width;
  }

  const Launch<Rule>& launch_;
  const TileTable& table_;
};

}  // namespace stencilsim::cuda
