// Hands a block one tile after another. There are two ways.
//
// On a large grid a launch is one round, and a block takes every n-th tile. While it computes one, the next
// comes into the stage.
//
// On a small grid a launch is many rounds. Blocks draw tickets, and a tile waits only for its
// neighbours' last round. The earliest unfinished ticket is always running, so blocks need not all be
// resident.
#pragma once

#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

template <class Rule>
class TileQueue {
 public:
  __device__ __forceinline__ explicit TileQueue(const TileTable& table) : table_(table) {
    if (threadIdx.x == 0) state().stage_filled.prepare();
    if (threadIdx.x < block_warps) state().turns[threadIdx.x] = 0;
    if (!is_chained() && threadIdx.x < 2 * QueueState::batch) fetch(threadIdx.x);
    __syncthreads();
    ticket_ = draw_ticket();
    if (is_chained() && table_.chain.draws_ahead) {
      if (is_taking_warp()) take(0);
      ticket_ = draw_ticket();
    }
    begin_turn();
  }

  [[nodiscard]] __device__ __forceinline__ const Work& work() const { return work_of(turn()); }

  /// The tile after this turn's, if it is to be staged.
  [[nodiscard]] __device__ __forceinline__ const Tile* next_to_stage() const {
    if (table_.stage_rows == 0) return nullptr;
    const Tile& next = work_of(turn() + 1).tile;
    return next.is_staged() ? &next : nullptr;
  }

  /// To be called before the tile is stored.
  __device__ __forceinline__ void prepare_to_advance() { ticket_ = draw_ticket(); }

  /// To be called after the tile is stored.
  __device__ __forceinline__ void advance() {
    const unsigned done = turn();
    if (!is_chained() && work_of(done).tile.keeps_stage) {
      order_before_fetching();
      __syncthreads();
    }
    set_turn(done + 1);
    begin_turn();
  }

  /// In place of advance(), if the next tile is staged. Returns whether it is.
  __device__ __forceinline__ bool advance_to_staged() {
    if (next_to_stage() == nullptr) return false;
    const unsigned next = turn() + 1;
    set_turn(next);
    refill_list(next);
    return true;
  }

 private:
  /// Whether the count of turns lies in shared memory. The code for sites would push it out of the registers
  /// into main memory, and loading it from there would queue behind the stage's loads.
  static constexpr bool shares_turn = has_sites<Rule>;

  __device__ __forceinline__ static QueueState& state() { return SharedLayout<Rule>::queue_state(); }
  __device__ __forceinline__ unsigned turn() const { return shares_turn ? state().turns[warp()] : turn_; }
  __device__ __forceinline__ void set_turn(unsigned turn) {
    if constexpr (shares_turn) {
      __syncwarp();
      if (lane() == 0) state().turns[warp()] = turn;
      __syncwarp();
    } else {
      turn_ = turn;
    }
  }
  __device__ __forceinline__ static Work& work_of(unsigned turn) {
    return state().list[turn % (2 * QueueState::batch)];
  }
  /// Warp 0 takes the next tile: its rows are mostly rim, so it is free while the others store.
  __device__ __forceinline__ static bool is_taking_warp() { return uniform(warp()) == 0; }
  __device__ __forceinline__ bool is_chained() const { return table_.rounds > 1; }

  __device__ __forceinline__ void fetch(unsigned turn) const {
    const auto index = static_cast<int>(blockIdx.x + turn * gridDim.x);
    work_of(turn) =
        index < table_.tile_count ? Work{table_.tiles[index], index, table_.first_round} : Work{{}, -1, 0};
  }

  /// Now and then replaces the entries of a batch of turns, which all warps have left.
  __device__ __forceinline__ void refill_list(unsigned turn) const {
    if (turn % QueueState::batch == 1 && turn > 1 && this_thread() < QueueState::batch)
      fetch(turn - 1 + QueueState::batch + this_thread());
  }

  __device__ __forceinline__ unsigned rounds_until(int round) const {
    return table_.chain.rounds_before + (round - table_.first_round);
  }

  __device__ __forceinline__ unsigned draw_ticket() const {
    // The compiler would share out an atomicAdd among the lanes, and so wait for it at once.
    return is_chained() && this_thread() == 0 ? atomicInc(table_.chain.tickets_taken, ~0U) : 0;
  }

  /// Returns when the turn's neighbours are ready.
  __device__ __forceinline__ void begin_turn() const {
    const unsigned now = turn();
    if (!is_chained()) return refill_list(now);
    await_neighbours(now);
    if (table_.chain.draws_ahead && is_taking_warp()) take(now + 1);
  }

  __device__ __forceinline__ void await_neighbours(unsigned turn) const {
    Work& work = work_of(turn);
    if (is_taking_warp()) {
      if (!table_.chain.draws_ahead) take(turn);
      await_copies();
      __syncwarp();
      const bool must_wait = work.index >= 0 && !is_ready(work);
      if (lane() == 0) work.must_wait = must_wait;
    }
    // Warps that had no part in the last tile have waited here since it began. Its own warps met at another
    // barrier meanwhile: see sync_first_threads().
    __syncthreads();
    // Announcing comes before waiting, since a neighbour may wait for the tile just done. It takes until the
    // stores have arrived, and the other warps load meanwhile.
    if (const Work& done = work_of(turn - 1); this_thread() + 1 == afresh(blockDim.x) && turn > 0)
      announce(table_.chain.rounds_done + done.index, rounds_until(done.round + 1));
    if (!work.must_wait) return;
    while (is_taking_warp() && !is_ready(work)) {
    }
    __syncthreads();
  }

  // The taking warp calls each of the functions below.

  /// Whether the neighbours of the tile that was taken last have finished the round before.
  __device__ __forceinline__ bool is_ready(const Work& work) const {
    if (work.round == table_.first_round) return true;
    const Chain& chain = table_.chain;
    const unsigned rounds = rounds_until(work.round);
    bool has_all = has_reached(chain.rounds_done + state().neighbours[lane()], rounds);
#pragma unroll 1
    for (auto i = static_cast<int>(lane()) + warp_lanes; i < chain.neighbours_per_tile; i += warp_lanes)
      has_all &= has_reached(chain.rounds_done + chain.neighbours[work.index * chain.neighbours_per_tile + i],
                             rounds);
    return __all_sync(~0U, has_all);
  }

  /// Gives a turn the work of the ticket that was drawn last. The tile and its neighbours come by
  /// copy_later().
  __device__ __forceinline__ void take(unsigned turn) const {
    constexpr int half = sizeof(Tile) / 2;
    const Chain& chain = table_.chain;
    const unsigned ticket = __shfl_sync(~0U, ticket_, 0) - chain.tickets_before;
    const auto later_rounds = static_cast<int>(ticket / table_.tile_count);
    const auto index = static_cast<int>(ticket % table_.tile_count);
    Work& work = work_of(turn);
    copy_later<sizeof(int)>(state().neighbours + lane(),
                            chain.neighbours + index * chain.neighbours_per_tile + lane());
    if (lane() < 2) {
      copy_later<half>(reinterpret_cast<std::byte*>(&work.tile) + lane() * half,
                       reinterpret_cast<const std::byte*>(table_.tiles + index) + lane() * half);
    }
    if (lane() != 0) return;
    work.index = later_rounds < table_.rounds ? index : -1;
    work.round = table_.first_round + later_rounds;
  }

  const TileTable& table_;
  unsigned turn_ = 0;
  unsigned ticket_;
};

}  // namespace stencilsim::cuda
