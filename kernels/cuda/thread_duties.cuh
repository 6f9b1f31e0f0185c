// What passes between a thread's cells and its tile's room in a step: see room_image.hpp.
#pragma once

#include "kernels/cuda/room.cuh"
#include "kernels/cuda/tile_passes.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class ThreadDuties {
  using Real = typename Rule::Real;
  using Cells = ThreadCells<Rule, V>;
  using Passes = TilePasses<Rule, V>;
  using Word = typename Cells::Word;

 public:
  __device__ __forceinline__ ThreadDuties(const Rule& rule, Cells& cells, ThreadEntry entry,
                                          [[maybe_unused]] const Tile& tile)
      : rule_(rule), cells_(cells), entry_(entry) {
    if constexpr (Cells::has_nodes) {
      if (has_room<Rule>(tile) && Room<Rule>().has_nodes()) nodes_ = tile.room_at >= 0 ? shared : spilled;
      nodes_ = static_cast<NodesIn>(uniform(nodes_));
      if (nodes_ != nowhere) Room<Rule>().prepare_branches(rule);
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
    const auto is_named = [](int f) { return (Fields >> f & 1) != 0; };
    for_constants<site_fields>(is_named, [&]<int F>() {
      if (entry.has(Duty::drive(F))) drive<F>(room.item(entry, Duty::drive(F)), values);
      if (entry.has(Duty::tap(F))) tap<F>(room.item(entry, Duty::tap(F)), values);
    });
  }

  /// Returns whether the tile has any.
  __device__ __forceinline__ bool run_nodes(const Passes& passes, int step) {
    using Nodes = typename Rule::Nodes;
    cells_.template settle<1U << Nodes::taken[0] | 1U << Nodes::taken[1] | 1U << Nodes::given[0] |
                           1U << Nodes::given[1]>();
    if (nodes_ == nowhere) return false;
    if (has_tuned_shapes<Rule> && nodes_ == shared) {
      run_nodes_in(Room<Rule, has_tuned_shapes<Rule>>(), passes, step);
    } else {
      run_nodes_in(Room<Rule>(), passes, step);
    }
    return true;
  }

 private:
  /// Where the tile's nodes are.
  enum NodesIn : unsigned { nowhere, shared, spilled };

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

  __device__ __forceinline__ void run_nodes_in(const auto& room, const Passes& passes, int step) {
    const ThreadEntry entry{afresh(entry_.bits)};
    // Calls visit(a word in registers, the same in the room) for the exposed fields from `First` on.
    const auto for_exposed = [&]<int First>(const auto& visit) {
      if (!entry.has(Duty::expose)) return;
      Word* const words = reinterpret_cast<Word*>(room.values() + room.item(entry, Duty::expose).place);
      const auto is_wanted = [](int i) { return i >= First; };
      for_constants<exposed_fields>(is_wanted, [&]<int I>() {
        constexpr int field = I < 2 ? Rule::Nodes::taken[I % 2] : Rule::Nodes::given[I % 2];
        STENCILSIM_UNROLL
        for (int r = 0; r < Cells::rows; ++r)
          visit(cells_.template held<field>(r), words[I * Cells::rows + r]);
      });
    };
    for_exposed.template operator()<0>([](const Word& held, Word& exposed) { exposed = held; });
    passes.meet();
    room.template advance_branches<Cells::with>(rule_);
    passes.meet();
    // These two are long chains of loads for few threads, so different warps do them at once.
    room.set_edges();
    if (!room.is_last(step)) room.prepare_branches(rule_);
    passes.meet();
    // Value by value: a whole word would need a second set of aligned registers, in all the steps.
    for_exposed.template operator()<2>([](Word& held, const volatile Word& exposed) {
      STENCILSIM_UNROLL
      for (int k = 0; k < Cells::columns; ++k) held.values[k] = exposed.values[k];
    });
  }

  const Rule& rule_;
  Cells& cells_;
  ThreadEntry entry_;
  NodesIn nodes_ = nowhere;
};

}  // namespace stencilsim::cuda
