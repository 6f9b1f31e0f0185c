// Hands a block one tile after another. There are two ways.
//
// On a large grid a launch is one round, and a block takes every n-th tile. While it computes one, the copy
// engine brings the next into shared memory.
//
// On a small grid a launch is many rounds. Blocks draw tickets, and a tile waits only for its neighbours'
// last round. Those hold earlier tickets, and so are running: blocks need not all be resident.
#pragma once

#include "kernels/cuda/tile_table.cuh"

namespace stencilsim::cuda {

#if __CUDA_ARCH__ >= 900
inline constexpr bool has_copy_engine = true;
#else
inline constexpr bool has_copy_engine = false;
#endif

struct Work {
  Tile tile;
  /// Negative if none is left.
  int index;
  int round;
};

/// It lies at the start of a block's shared memory.
struct alignas(128) Desk {
  Work now;
  Work next;
  std::uint64_t stage_barrier;
  /// Whether the copy of `now` has been started.
  int is_on_its_way;
  int stage_phase;
};

class TileQueue {
 public:
  __device__ __forceinline__ TileQueue(const TileTable& table, Desk& desk, std::byte* stage)
      : table_(table), desk_(desk), stage_(stage) {}

  /// Returns whether there is a tile in `desk.now`.
  __device__ __forceinline__ bool start() const {
    if (is_chained()) {
      if (threadIdx.x < warp_lanes) take(draw_ticket());
    } else if (threadIdx.x == 0) {
      desk_.now = work_at(blockIdx.x);
      desk_.is_on_its_way = 0;
      desk_.stage_phase = 0;
      prepare_stage();
    }
    __syncthreads();
    return desk_.now.index >= 0;
  }

  /// Before the tile is loaded. It returns when a staged one has arrived.
  __device__ __forceinline__ void begin_tile() const {
    if (is_chained()) return;
    if (threadIdx.x == 0) {
      if (desk_.now.tile.is_staged != 0 && desk_.is_on_its_way == 0) fill_stage(desk_.now.tile);
      desk_.next = work_at(desk_.now.index + gridDim.x);
    }
    if (desk_.now.tile.is_staged != 0) wait_for_stage();
  }

  /// Once the tile is in registers. A tile with layers keeps them where the stage is.
  __device__ __forceinline__ void look_ahead(bool is_stage_free) const {
    if (is_chained()) return;
    __syncthreads();
    if (threadIdx.x != 0) return;
    desk_.stage_phase ^= desk_.now.tile.is_staged;
    desk_.is_on_its_way =
        static_cast<int>(is_stage_free && desk_.next.index >= 0 && desk_.next.tile.is_staged != 0);
    if (desk_.is_on_its_way != 0) fill_stage(desk_.next.tile);
  }

  /// After the tile is stored. Returns whether there is another.
  __device__ __forceinline__ bool advance() const {
    if (is_chained()) {
      const unsigned ticket = threadIdx.x < warp_lanes ? draw_ticket() : 0;
      unsigned* const done = table_.chain.rounds_done + desk_.now.index;
      const unsigned rounds = rounds_until(desk_.now.round + 1);
      __syncthreads();
      // Another warp, so that neither waits for the other.
      if (threadIdx.x == warp_lanes)
        asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(done), "r"(rounds) : "memory");
      if (threadIdx.x < warp_lanes) take(ticket);
    } else {
      __syncthreads();
      if (threadIdx.x == 0) desk_.now = desk_.next;
    }
    __syncthreads();
    return desk_.now.index >= 0;
  }

 private:
  __device__ __forceinline__ bool is_chained() const { return table_.rounds > 1; }
  __device__ __forceinline__ unsigned rounds_until(int round) const {
    return table_.chain.rounds_before + (round - table_.first_round);
  }

  __device__ __forceinline__ Work work_at(int index) const {
    if (index >= table_.tile_count) return {{}, -1, 0};
    return {table_.tiles[index], index, table_.first_round};
  }

  __device__ __forceinline__ unsigned draw_ticket() const {
    return threadIdx.x == 0 ? atomicAdd(table_.chain.tickets_taken, 1) : 0;
  }

  /// The first warp does this, and returns when the tile's neighbours are ready.
  __device__ __forceinline__ void take(unsigned drawn) const {
    const Chain& chain = table_.chain;
    const unsigned ticket = __shfl_sync(~0U, drawn, 0) - chain.tickets_before;
    const auto later_rounds = static_cast<int>(ticket / table_.tile_count);
    if (later_rounds >= table_.rounds) {
      if (threadIdx.x == 0) desk_.now.index = -1;
      return;
    }
    const auto index = static_cast<int>(ticket % table_.tile_count);
    const int round = table_.first_round + later_rounds;
    const int first = chain.neighbour_starts[index];
    const int end = chain.neighbour_starts[index + 1];
    if (threadIdx.x == warp_lanes - 1) desk_.now = {table_.tiles[index], index, round};
    for (int i = first + static_cast<int>(threadIdx.x); later_rounds > 0 && i < end; i += warp_lanes) {
      const unsigned* const done = chain.rounds_done + chain.neighbours[i];
      unsigned rounds = 0;
      do {
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(rounds) : "l"(done) : "memory");
      } while (static_cast<int>(rounds - rounds_until(round)) < 0);
    }
  }

#if __CUDA_ARCH__ >= 900
  __device__ __forceinline__ static unsigned address_of(const void* shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
  }

  __device__ __forceinline__ void prepare_stage() const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address_of(&desk_.stage_barrier)) : "memory");
  }

  __device__ __forceinline__ void fill_stage(const Tile& tile) const {
    const unsigned barrier = address_of(&desk_.stage_barrier);
    const int field_bytes = table_.stage_box.width * table_.stage_box.height * table_.value_bytes;
    // Threads have used the stage and the barrier, and the copy engine does not see them in order by itself.
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                 "r"(table_.staged_fields * field_bytes)
                 : "memory");
#pragma unroll 1
    for (int i = 0; i < table_.staged_fields; ++i) {
      asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, "
                   "{%2, %3}], [%4];" ::"r"(address_of(stage_) + i * field_bytes),
                   "l"(&table_.stage_sources[i]), "r"(tile.owned.x - table_.rim.west),
                   "r"(tile.owned.y - table_.rim.south), "r"(barrier)
                   : "memory");
    }
  }

  __device__ __forceinline__ void wait_for_stage() const {
    for (unsigned has_arrived = 0; has_arrived == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(has_arrived)
          : "r"(address_of(&desk_.stage_barrier)), "r"(desk_.stage_phase)
          : "memory");
    }
  }
#else
  // There is no copy engine, and the plan stages no tile.
  __device__ __forceinline__ void prepare_stage() const {}
  __device__ __forceinline__ void fill_stage(const Tile& /*tile*/) const {}
  __device__ __forceinline__ void wait_for_stage() const {}
#endif

  const TileTable& table_;
  Desk& desk_;
  [[maybe_unused]] std::byte* stage_;
};

}  // namespace stencilsim::cuda
