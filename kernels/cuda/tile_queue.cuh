// Hands a block one tile after another. There are two ways.
//
// On a large grid a launch is one round, and a block takes every n-th tile. While it computes one, TMA
// brings the next into shared memory.
//
// On a small grid a launch is many rounds. Blocks draw tickets, and a tile waits only for its
// neighbours' last round. The earliest unfinished ticket is always running, so blocks need not all be
// resident.
#pragma once

#include "kernels/cuda/intrinsics.cuh"
#include "kernels/cuda/tile_table.hpp"

namespace stencilsim::cuda {

struct Work {
  Tile tile;
  /// Negative if none is left.
  int index;
  int round;
  /// Whether its neighbours had yet to finish their last round when its turn came.
  bool must_wait = false;
};

/// The queue's state, at the start of a block's shared memory.
struct alignas(128) QueueState {
  static constexpr int batch = 8;

  /// A ring, by turn. Fetching each entry when it is due would queue behind the stores.
  Work list[2 * batch];
  /// This barrier has a phase for each turn.
  CopyBarrier stage_filled;
  /// The first neighbours of the tile that was taken last.
  int neighbours[warp_lanes];
};

class TileQueue {
 public:
  __device__ __forceinline__ TileQueue(const TileTable& table, QueueState& queue_state, std::byte* stage)
      : table_(table), queue_state_(queue_state), stage_(stage) {
    if (is_chained()) {
      begin_turn(draw_ticket(), false, [] {});
      if (table_.chain.draws_ahead && is_taking_warp()) take(draw_ticket(), 1);
      return;
    }
    if (threadIdx.x == 0) queue_state_.stage_filled.prepare(max_staged_fields);
    if (threadIdx.x < 2 * QueueState::batch) fetch(threadIdx.x);
    __syncthreads();
    fill_stage(0);
  }

  [[nodiscard]] __device__ __forceinline__ const Work& work() const { return work_of(turn_); }

  /// Returns when a staged tile has arrived.
  __device__ __forceinline__ void await_stage() const {
    if (work().tile.is_staged) queue_state_.stage_filled.wait_for(turn_);
  }

  [[nodiscard]] __device__ __forceinline__ bool has_work_for_warp() const {
    return uniform(warp()) < work().tile.warps;
  }

  /// To be called by all warps after the tile is loaded. The barrier also keeps this tile's edges from those
  /// of the last.
  __device__ __forceinline__ void finish_loading() const {
    await_copies();
    __syncthreads();
    if (!work().tile.keeps_stage) release_stage();
  }
  /// To be called before the tile is stored.
  __device__ __forceinline__ void prepare_to_advance() { ticket_ = is_chained() ? draw_ticket() : 0; }

  /// To be called after the tile is stored.
  __device__ __forceinline__ void advance() {
    const Work& done = work();
    if (done.tile.keeps_stage && !is_chained()) {
      __syncthreads();
      release_stage();
    }
    ++turn_;
    if (!is_chained()) return;
    // Announcing waits for the stores, and taking for its tables. The other warps load the tile meanwhile.
    begin_turn(ticket_, table_.chain.draws_ahead, [&] {
      if (this_thread() == blockDim.x - 1)
        announce(table_.chain.rounds_done + done.index, rounds_until(done.round + 1));
    });
    if (table_.chain.draws_ahead && is_taking_warp()) take(ticket_, turn_ + 1);
  }

 private:
  __device__ __forceinline__ static bool is_fetching_warp() { return warp() == max_staged_fields - 1; }
  /// Warp 0 takes the next tile: its rows are mostly rim, so it is free while the others store.
  __device__ __forceinline__ static bool is_taking_warp() { return uniform(warp()) == 0; }
  __device__ __forceinline__ static unsigned warp() { return this_thread() / warp_lanes; }
  __device__ __forceinline__ static unsigned lane() { return this_thread() % warp_lanes; }
  __device__ __forceinline__ bool is_chained() const { return table_.rounds > 1; }
  __device__ __forceinline__ Work& work_of(unsigned turn) const {
    return queue_state_.list[turn % (2 * QueueState::batch)];
  }

  __device__ __forceinline__ void fetch(unsigned turn) const {
    const auto index = static_cast<int>(blockIdx.x + turn * gridDim.x);
    work_of(turn) =
        index < table_.tile_count ? Work{table_.tiles[index], index, table_.first_round} : Work{{}, -1, 0};
  }

  /// Once in each turn, when no thread has any more use for the memory of the stage.
  __device__ __forceinline__ void release_stage() const {
    if (is_chained()) return;
    fill_stage(turn_ + 1);
    if (turn_ % QueueState::batch == 0 && turn_ > 0 && is_fetching_warp() && lane() < QueueState::batch)
      fetch(turn_ + QueueState::batch + lane());
  }

  /// Has TMA bring that turn's tile. One warp asks for each field.
  __device__ __forceinline__ void fill_stage(unsigned turn) const {
    const auto field = static_cast<int>(warp());
    if (table_.staged_fields == 0 || field >= max_staged_fields || lane() != 0) return;
    const Tile& tile = work_of(turn).tile;
    if (!tile.is_staged || field >= table_.staged_fields) return queue_state_.stage_filled.arrive();
    queue_state_.stage_filled.arrive_and_expect(table_.staged_field_bytes);
    queue_state_.stage_filled.fetch(stage_ + field * table_.staged_field_bytes, &table_.stage_sources[field],
                                    tile.owned.x - table_.rim.west, tile.owned.y - table_.rim.south);
  }

  __device__ __forceinline__ unsigned rounds_until(int round) const {
    return table_.chain.rounds_before + (round - table_.first_round);
  }

  __device__ __forceinline__ unsigned draw_ticket() const {
    return this_thread() == 0 ? atomicAdd(table_.chain.tickets_taken, 1) : 0;
  }

  /// Returns when the turn's neighbours are ready. They may be waiting for what `before_waiting` does.
  template <class Action>
  __device__ __forceinline__ void begin_turn(unsigned ticket, bool is_taken,
                                             const Action& before_waiting) const {
    if (is_taking_warp()) {
      if (!is_taken) take(ticket, turn_);
      const bool must_wait =
          work().index >= 0 && work().round > table_.first_round && !has_ready_neighbours();
      if (lane() == 0) work_of(turn_).must_wait = must_wait;
    }
    __syncthreads();
    before_waiting();
    if (!work().must_wait) return;
    while (is_taking_warp() && !has_ready_neighbours()) {
    }
    __syncthreads();
  }

  // A whole warp calls each of the functions below.
  __device__ __forceinline__ bool has_ready_neighbours() const {
    const Chain& chain = table_.chain;
    const unsigned rounds = rounds_until(work().round);
    bool is_ready = has_reached(chain.rounds_done + queue_state_.neighbours[lane()], rounds);
#pragma unroll 1
    for (auto i = static_cast<int>(lane()) + warp_lanes; i < chain.neighbours_per_tile; i += warp_lanes)
      is_ready &= has_reached(
          chain.rounds_done + chain.neighbours[work().index * chain.neighbours_per_tile + i], rounds);
    return __all_sync(~0U, is_ready);
  }

  __device__ __forceinline__ void take(unsigned drawn, unsigned turn) const {
    const Chain& chain = table_.chain;
    const unsigned ticket = __shfl_sync(~0U, drawn, 0) - chain.tickets_before;
    const auto later_rounds = static_cast<int>(ticket / table_.tile_count);
    const auto index = static_cast<int>(ticket % table_.tile_count);
    const Work found{table_.tiles[index], later_rounds < table_.rounds ? index : -1,
                     table_.first_round + later_rounds};
    queue_state_.neighbours[lane()] = chain.neighbours[index * chain.neighbours_per_tile + lane()];
    if (lane() == 0) work_of(turn) = found;
    __syncwarp();
  }

  const TileTable& table_;
  QueueState& queue_state_;
  std::byte* stage_;
  /// The tiles that the block has finished.
  unsigned turn_ = 0;
  unsigned ticket_ = 0;
};

}  // namespace stencilsim::cuda
