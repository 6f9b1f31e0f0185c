// One thread's part in a round of a tile, which stays in registers for all of the round's steps.
#pragma once

#include "kernels/cuda/room.cuh"
#include "kernels/cuda/tile_passes.cuh"
#include "kernels/cuda/tile_transfer.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class RegisterTile {
  using Cells = ThreadCells<Rule, V>;
  using Passes = TilePasses<Rule, V>;
  using Word = typename Cells::Word;

 public:
  __device__ __forceinline__ RegisterTile(const Launch<Rule>& launch, const TileTable& table,
                                          TileQueue& queue)
      : series_(launch.series),
        queue_(queue),
        launch_(launch),
        table_(table),
        cells_(table, series_.layers) {}

  __device__ __forceinline__ void run() {
    if (has_room()) [[unlikely]]
      entry_ = Room<Rule>::own_entry(table_, tile());
    queue_.await_stage();
    transfer().load(tile().is_staged);
    axes_.load(launch_.rule, transfer().x(), transfer().y() + series_.first_row);
    queue_.finish_loading();
    if constexpr (may_have_room<Rule>) of_warp_ = {uniform(entry_.bits)};
    take_steps();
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

  __device__ __forceinline__ void take_steps() {
    // The rule sees the rows of the whole grid.
    Passes passes(launch_.rule, table_, cells_, axes_, series_.layers, tile().warps, transfer().x(),
                  transfer().y() + series_.first_row);
    if constexpr (!has_sites<Rule>) {
      take_steps<false>(passes, series_.first_step(round()), series_.first_step(round() + 1));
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
          take_steps<false>(passes, step, std::min(stop, end));
        } else {
          take_steps<true>(passes, step, std::min(stop, end));
        }
        if (stop > end) [[likely]]
          return;
        transfer().store_sample(taps.samples_before(stop - 1));
      }
    }
  }

  template <bool MayHaveSites>
  __device__ __forceinline__ void take_steps(Passes& passes, int first, int end) {
#pragma unroll 1
    for (int step = first; step < end; ++step) {
      for_constants<pass_count<Rule>>([&]<int P>() {
        passes.template run<P>(step);
        // The sites that act just before nodes lie at their edges, so other variants have none.
        if constexpr (has_nodes_after<Rule, P>) {
          if constexpr (Cells::has_nodes) run_nodes<sites_after<Rule, P>>(passes, step);
        } else if constexpr (MayHaveSites && sites_after<Rule, P> != 0) {
          constexpr unsigned fields = sites_after<Rule, P>;
          cells_.template settle<fields>();
          if (!of_warp_.has_sites_in(fields)) [[likely]]
            return;
          const Room<Rule> room;
          expose<fields>(room);
          if (run_sites<fields>(room, step)) take_back<fields>(room);
        }
      });
    }
  }

  /// Calls visit(a word in registers, its place in the room) for those of these fields that the thread
  /// exposes.
  template <unsigned Fields, class Visit>
  __device__ __forceinline__ void for_exposed(const auto& room, const Visit& visit) {
    static_assert(Fields < 1 << site_fields, "fields with sites or nodes come first");
    const ThreadEntry entry{afresh(entry_.bits)};
    for_constants<site_fields>([&]<int F>() {
      if constexpr ((Fields >> F & 1) != 0) {
        if (!entry.exposes(F)) return;
        const int slot = entry.first_slot() + __popc(entry.exposed_before(F));
        constexpr int length = slot_length(thread_shape<Rule, V>);
        Word* const words = reinterpret_cast<Word*>(room.values() + slot * length);
        STENCILSIM_UNROLL
        for (int r = 0; r < Cells::rows; ++r) visit(cells_.template held<F>(r), words[r]);
      }
    });
  }
  template <unsigned Fields>
  __device__ __forceinline__ void expose(const auto& room) {
    for_exposed<Fields>(room, [](const Word& held, Word& exposed) { exposed = held; });
  }
  /// Value by value: a whole word would need a second set of aligned registers, in all the steps.
  template <unsigned Fields>
  __device__ __forceinline__ void take_back(const auto& room) {
    for_exposed<Fields>(room, [](Word& held, const volatile Word& exposed) {
      STENCILSIM_UNROLL
      for (int k = 0; k < Cells::columns; ++k) held.values[k] = exposed.values[k];
    });
  }

  template <unsigned Fields>
  __device__ __forceinline__ bool run_sites(const auto& room, int step) const {
    constexpr int first_field = std::bit_width(Fields & (0U - Fields)) - 1;
    return room.run_sites(first_field, series_.tables, step);
  }

  template <unsigned SiteFields>
  __device__ __forceinline__ void run_nodes(const Passes& passes, int step) {
    using Nodes = typename Rule::Nodes;
    constexpr unsigned taken = 1U << Nodes::taken[0] | 1U << Nodes::taken[1];
    constexpr unsigned given = 1U << Nodes::given[0] | 1U << Nodes::given[1];
    cells_.template settle<SiteFields | taken | given>();
    if (!of_warp_.has_nodes()) return;
    const auto run_in = [&](const auto& room) {
      expose<SiteFields | taken | given>(room);
      if constexpr (SiteFields != 0) {
        if (of_warp_.has_sites_in(SiteFields)) run_sites<SiteFields>(room, step);
      }
      passes.meet();
      room.advance_branches(launch_.rule);
      passes.meet();
      room.set_edges();
      passes.meet();
      take_back<SiteFields | given>(room);
    };
    if constexpr (has_tuned_shapes<Rule>) {
      if (tile().room_at >= 0) return run_in(Room<Rule, true>());
    }
    run_in(Room<Rule>());
  }

  const Series& series_;
  TileQueue& queue_;
  Launch<Rule> launch_;
  const TileTable& table_;
  ThreadEntry entry_{};
  /// The entry of the warp's first lane, for what all its lanes have in common.
  ThreadEntry of_warp_{};
  Cells cells_;
  TileAxes<Rule, V> axes_;
};

}  // namespace stencilsim::cuda
