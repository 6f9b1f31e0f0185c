// One thread's part in a round of a tile, which stays in registers for all of the round's steps.
#pragma once

#include "kernels/cuda/room.cuh"
#include "kernels/cuda/tile_passes.cuh"
#include "kernels/cuda/tile_transfer.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class RegisterTile {
  using Real = typename Rule::Real;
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
    if constexpr (Cells::has_nodes) has_nodes_ = uniform(has_room() && Room<Rule>().has_nodes()) != 0;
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
          break;
        transfer().store_sample(taps.samples_before(stop - 1));
      }
      // Other threads store what this one has tapped.
      if (has_room()) [[unlikely]]
        passes.meet();
    }
  }

  template <bool MayHaveSites>
  __device__ __forceinline__ void take_steps(Passes& passes, int first, int end) {
#pragma unroll 1
    for (int step = first; step < end; ++step) {
      for_constants<pass_count<Rule>>([&]<int P>() {
        passes.template run<P>(step);
        // The sites that act just before nodes lie at their edges, so other variants have none.
        if constexpr (MayHaveSites && sites_after<Rule, P> != 0 &&
                      (!has_nodes_after<Rule, P> || Cells::has_nodes))
          run_sites<sites_after<Rule, P>>(step);
        if constexpr (has_nodes_after<Rule, P> && Cells::has_nodes) run_nodes(passes);
      });
    }
  }

  template <unsigned Fields>
  __device__ __forceinline__ void run_sites(int step) {
    static_assert(Fields < 1 << site_fields, "fields with sites come first");
    cells_.template settle<Fields>();
    const ThreadEntry entry{afresh(entry_.bits)};
    if (!entry.has_sites_in(Fields)) [[likely]]
      return;
    const Room<Rule> room;
    Real* const values = room.values_of_step(step);
    for_constants<site_fields>([&]<int F>() {
      if constexpr ((Fields >> F & 1) != 0) {
        if (entry.has(Duty::drive(F))) drive<F>(room.item(entry, Duty::drive(F)), values);
        if (entry.has(Duty::tap(F))) tap<F>(room.item(entry, Duty::tap(F)), values);
      }
    });
  }

  template <int F>
  __device__ __forceinline__ void drive(RoomItem item, const Real* values) {
    static_assert(Cells::rows * Cells::columns <= 32);
    if (item.sets != 0) [[unlikely]] {
      STENCILSIM_UNROLL
      for (int i = 0; i < Cells::rows * Cells::columns; ++i) {
        if ((item.sets >> i & 1) != 0)
          cells_.template held<F>(i / Cells::columns).values[i % Cells::columns] = 0;
      }
    }
    STENCILSIM_UNROLL
    for (int r = 0; r < Cells::rows; ++r) {
      if ((item.rows >> r & 1) == 0) continue;
      const Word signals = reinterpret_cast<const Word*>(values + item.place)[r];
      STENCILSIM_UNROLL
      for (int k = 0; k < Cells::columns; ++k) cells_.template held<F>(r).values[k] += signals.values[k];
    }
  }

  template <int F>
  __device__ __forceinline__ void tap(RoomItem item, Real* values) {
    STENCILSIM_UNROLL
    for (int r = 0; r < Cells::rows; ++r) {
      if ((item.rows >> r & 1) != 0)
        reinterpret_cast<Word*>(values + item.place)[r] = cells_.template held<F>(r);
    }
  }

  __device__ __forceinline__ void run_nodes(const Passes& passes) {
    using Nodes = typename Rule::Nodes;
    cells_.template settle<1U << Nodes::taken[0] | 1U << Nodes::taken[1] | 1U << Nodes::given[0] |
                           1U << Nodes::given[1]>();
    if (!has_nodes_) return;
    if constexpr (has_tuned_shapes<Rule>) {
      if (tile().room_at >= 0) return run_nodes_in(Room<Rule, true>(), passes);
    }
    run_nodes_in(Room<Rule>(), passes);
  }

  __device__ __forceinline__ void run_nodes_in(const auto& room, const Passes& passes) {
    const ThreadEntry entry{afresh(entry_.bits)};
    // Calls visit(a word in registers, the same in the room) for the exposed fields from `First` on.
    const auto for_exposed = [&]<int First>(const auto& visit) {
      if (!entry.has(Duty::expose)) return;
      Word* const words = reinterpret_cast<Word*>(room.values() + room.item(entry, Duty::expose).place);
      for_constants<exposed_fields, First>([&]<int I>() {
        constexpr int field = I < 2 ? Rule::Nodes::taken[I % 2] : Rule::Nodes::given[I % 2];
        STENCILSIM_UNROLL
        for (int r = 0; r < Cells::rows; ++r)
          visit(cells_.template held<field>(r), words[I * Cells::rows + r]);
      });
    };
    for_exposed.template operator()<0>([](const Word& held, Word& exposed) { exposed = held; });
    passes.meet();
    room.advance_branches(launch_.rule);
    passes.meet();
    room.set_edges();
    passes.meet();
    // Value by value: a whole word would need a second set of aligned registers, in all the steps.
    for_exposed.template operator()<2>([](Word& held, const volatile Word& exposed) {
      STENCILSIM_UNROLL
      for (int k = 0; k < Cells::columns; ++k) held.values[k] = exposed.values[k];
    });
  }

  const Series& series_;
  TileQueue& queue_;
  Launch<Rule> launch_;
  const TileTable& table_;
  ThreadEntry entry_{};
  bool has_nodes_ = false;
  Cells cells_;
  TileAxes<Rule, V> axes_;
};

}  // namespace stencilsim::cuda
