// One thread's part in a round of a tile, which stays in registers for all of the round's steps.
#pragma once

#include "kernels/cuda/thread_duties.cuh"
#include "kernels/cuda/tile_queue.cuh"
#include "kernels/cuda/tile_transfer.cuh"

namespace stencilsim::cuda {

/// Whether some of the block's warps have no part in a tile.
__device__ __forceinline__ bool spares_warps(const Tile& tile) {
  return tile.warps * warp_lanes < blockDim.x;
}

template <class Rule, int V>
class RegisterTile {
  using Cells = ThreadCells<Rule, V>;
  using Passes = TilePasses<Rule, V>;
  using Transfer = TileTransfer<Rule, V>;
  using Duties = ThreadDuties<Rule, V>;
  static constexpr bool serves_sites = thread_shape<Rule, V>.serves_sites();
  static_assert(serves_sites || !Cells::has_nodes);

 public:
  __device__ __forceinline__ RegisterTile(const Launch<Rule>& launch, const TileTable& table,
                                          TileQueue<Rule>& queue)
      : series_(launch.series),
        queue_(queue),
        launch_(launch),
        table_(table),
        cells_(table, series_.layers) {}

  __device__ __forceinline__ void run() {
    const Work& work = queue_.work();
    ThreadEntry entry;
    if (has_own_room(work.tile)) [[unlikely]]
      entry = Room<Rule>::own_entry(table_, work.tile);
    load(work);
    // From here on the work is looked up again where it is needed, which spares registers.
    take_steps(queue_.work(), entry);
    queue_.prepare_to_advance();
    transfer(queue_.work()).store();
  }

 private:
  __device__ __forceinline__ static bool has_own_room(const Tile& tile) {
    return serves_sites && has_room<Rule>(tile);
  }
  __device__ __forceinline__ Transfer transfer(const Work& work) { return {launch_, work, cells_}; }

  /// Loads this tile, and asks for the next if that is staged.
  __device__ __forceinline__ void load(const Work& work) {
    Transfer loading = transfer(work);
    axes_.load(launch_.rule, loading.x(), loading.y() + series_.first_row);
    if constexpr (is_hopper_or_later && may_be_staged<Rule, V>) {
      const Stage<Rule, V> stage(launch_, table_);
      const Tile* const next = queue_.next_to_stage();
      constexpr bool is_whole = thread_shape<Rule, V>.is_staged_whole;
      [[maybe_unused]] typename Stage<Rule, V>::Blocks blocks{};
      if constexpr (is_whole) {
        if (next != nullptr) blocks = stage.find_blocks(*next);
      }
      work.tile.is_staged() ? loading.load_from(stage, work.tile) : loading.load();
      if (next == nullptr) {
        // TMA may later bring another variant's boxes to where the threads have brought the feature.
        if constexpr (is_whole) order_before_fetching();
        return finish_loading(work.tile);
      }
      if constexpr (is_whole) stage.fetch_feature(*next, blocks);
      // This tile has neither a bank nor a room to wait for.
      __syncthreads();
      stage.fetch_boxes(*next);
    } else {
      loading.load();
      finish_loading(work.tile);
    }
  }

  /// Waits for the tile's bank and room. Each turn has one barrier for the whole block, which also keeps this
  /// tile's edges from those of the last. If warps are idle, they have passed that one already.
  __device__ __forceinline__ static void finish_loading(const Tile& tile) {
    const auto meet = [&] {
      if (may_spare_warps<Rule, V> && spares_warps(tile)) {
        sync_first_threads(tile.warps * warp_lanes);
      } else {
        __syncthreads();
      }
    };
    // The barrier comes first: ptxas would otherwise wait for the copies before it begins the other loads.
    meet();
    await_copies();
    if (has_own_room(tile)) [[unlikely]]
      meet();
  }

  __device__ __forceinline__ void take_steps(const Work& work, ThreadEntry entry) {
    Duties duties(launch_.rule, cells_, entry, work.tile);
    // The rule sees the rows of the whole grid.
    Passes passes(launch_.rule, table_, cells_, axes_, series_.layers, work.tile.warps, transfer(work).x(),
                  transfer(work).y() + series_.first_row);
    int step = series_.first_step(work.round);
    if constexpr (!has_sites<Rule>) {
      take_steps<false>(passes, duties, step, series_.first_step(work.round + 1));
    } else {
      const AreaTaps& taps = series_.area_taps;
      const auto end = [&] { return series_.first_step(queue_.work().round + 1); };
      const auto is_tapped = [&] {
        return taps.samples != nullptr && queue_.work().tile.owned.meets(taps.area);
      };
#pragma unroll 1
      do {
        int stop = end();
        if (is_tapped()) [[unlikely]]
          stop = std::min(stop, taps.first_step + taps.samples_before(step) * taps.stride + 1);
        // Most tiles of all are bare and without sites, so they get a loop without a branch.
        if ((V == 0 || !serves_sites) && !has_own_room(queue_.work().tile)) [[likely]] {
          take_steps<false>(passes, duties, step, stop);
        } else {
          take_steps<true>(passes, duties, step, stop);
        }
        if (!is_tapped()) [[likely]]
          break;
        step = stop;
        if (const int sample = taps.samples_before(step - 1);
            taps.first_step + sample * taps.stride == step - 1)
          transfer(queue_.work()).store_sample(sample);
      } while (step < end());
      // Other threads store what this one has tapped.
      if (has_own_room(queue_.work().tile)) [[unlikely]]
        passes.meet();
    }
  }

  template <bool MayHaveSites>
  __device__ __forceinline__ void take_steps(Passes& passes, Duties& duties, int first, int end) {
#pragma unroll 1
    for (int step = first; step < end; ++step) {
      passes.begin_step();
      for_constants<pass_count<Rule>>([&]<int P>() {
        passes.template run<P>(step);
        // The sites that act just before nodes lie at their edges, so other variants have none.
        if constexpr (MayHaveSites && sites_after<Rule, P> != 0 &&
                      (!has_nodes_after<Rule, P> || Cells::has_nodes))
          duties.template run_sites<sites_after<Rule, P>>(step);
        if constexpr (has_nodes_after<Rule, P> && Cells::has_nodes)
          passes.template around_nodes<P + 1>([&] { return duties.run_nodes(passes, step); });
      });
    }
  }

  const Series& series_;
  TileQueue<Rule>& queue_;
  Launch<Rule> launch_;
  const TileTable& table_;
  Cells cells_;
  TileAxes<Rule, V> axes_;
};

}  // namespace stencilsim::cuda
