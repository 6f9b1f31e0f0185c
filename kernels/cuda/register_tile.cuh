// One thread's part in a round of a tile, which stays in registers for all of the round's steps.
#pragma once

#include "kernels/cuda/thread_duties.cuh"
#include "kernels/cuda/tile_transfer.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class RegisterTile {
  using Cells = ThreadCells<Rule, V>;
  using Passes = TilePasses<Rule, V>;
  using Duties = ThreadDuties<Rule, V>;

 public:
  __device__ __forceinline__ RegisterTile(const Launch<Rule>& launch, const TileTable& table,
                                          TileQueue& queue)
      : series_(launch.series),
        queue_(queue),
        launch_(launch),
        table_(table),
        cells_(table, series_.layers) {}

  __device__ __forceinline__ void run() {
    ThreadEntry entry;
    if (has_room()) [[unlikely]]
      entry = Room<Rule>::own_entry(table_, tile());
    queue_.await_stage();
    transfer().load(tile().is_staged);
    axes_.load(launch_.rule, transfer().x(), transfer().y() + series_.first_row);
    queue_.finish_loading();
    take_steps(Duties(launch_.rule, cells_, entry, has_room()));
    queue_.prepare_to_advance();
    transfer().store();
  }

 private:
  // The tile and its round are read again where they are needed, which spares registers.
  __device__ __forceinline__ const Tile& tile() const { return queue_.work().tile; }
  __device__ __forceinline__ int round() const { return queue_.work().round; }
  __device__ __forceinline__ bool has_room() const { return may_have_room<Rule> && tile().image_length > 0; }
  __device__ __forceinline__ TileTransfer<Rule, V> transfer() {
    return {launch_, table_, queue_.work(), cells_};
  }

  __device__ __forceinline__ void take_steps(Duties duties) {
    // The rule sees the rows of the whole grid.
    Passes passes(launch_.rule, table_, cells_, axes_, series_.layers, tile().warps, transfer().x(),
                  transfer().y() + series_.first_row);
    if constexpr (!has_sites<Rule>) {
      take_steps<false>(passes, duties, series_.first_step(round()), series_.first_step(round() + 1));
    } else {
      const AreaTaps& taps = series_.area_taps;
      const int end = series_.first_step(round() + 1);
      int step = series_.first_step(round());
      int stop = end + 1;
      if (taps.samples != nullptr) [[unlikely]]
        stop = taps.first_step + taps.samples_before(step) * taps.stride + 1;
#pragma unroll 1
      for (;; step = stop, stop += taps.stride) {
        // Most tiles of all are bare and without sites, so they get a loop without a branch.
        if (V == 0 && !has_room()) [[likely]] {
          take_steps<false>(passes, duties, step, std::min(stop, end));
        } else {
          take_steps<true>(passes, duties, step, std::min(stop, end));
        }
        if (stop > end) [[likely]]
          break;
        transfer().store_sample(taps.samples_before(stop - 1));
      }
      // Other threads store what this one has tapped.
      if (has_room()) [[unlikely]]
        passes.meet();
    }
  }

  template <bool MayHaveSites>
  __device__ __forceinline__ void take_steps(Passes& passes, Duties& duties, int first, int end) {
#pragma unroll 1
    for (int step = first; step < end; ++step) {
      for_constants<pass_count<Rule>>([&]<int P>() {
        passes.template run<P>(step);
        // The sites that act just before nodes lie at their edges, so other variants have none.
        if constexpr (MayHaveSites && sites_after<Rule, P> != 0 &&
                      (!has_nodes_after<Rule, P> || Cells::has_nodes))
          duties.template run_sites<sites_after<Rule, P>>(step);
        if constexpr (has_nodes_after<Rule, P> && Cells::has_nodes) duties.run_nodes(passes, tile());
      });
    }
  }

  const Series& series_;
  TileQueue& queue_;
  Launch<Rule> launch_;
  const TileTable& table_;
  Cells cells_;
  TileAxes<Rule, V> axes_;
};

}  // namespace stencilsim::cuda
