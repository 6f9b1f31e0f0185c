// What C++ cannot say: Hopper's TMA and other copies, hints for the caches and the compiler, and messages
// between blocks.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#define STENCILSIM_UNROLL _Pragma("unroll")

namespace stencilsim::cuda {

#if __CUDA_ARCH__ >= 900
inline constexpr bool is_hopper_or_later = true;
#else
inline constexpr bool is_hopper_or_later = false;
#endif

// On consumer Blackwell cards a copy to a cluster's shared memory becomes a call into the driver, which
// reserves gigabytes. Toolkits before 12.8 know no other destination, nor those cards.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define STENCILSIM_COPY_DESTINATION "shared::cta"
#else
#define STENCILSIM_COPY_DESTINATION "shared::cluster"
#endif

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// An mbarrier: one thread and TMA arrive at it, and other threads wait. Before Hopper it does nothing.
class CopyBarrier {
 public:
  __device__ __forceinline__ void prepare() {
    if constexpr (is_hopper_or_later)
      asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(this)) : "memory");
  }
  /// The barrier's phase lasts until TMA has delivered this much.
  __device__ __forceinline__ void arrive_and_expect([[maybe_unused]] int bytes) {
    if constexpr (is_hopper_or_later)
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                   "r"(bytes)
                   : "memory");
  }
  /// Phases are counted from 0.
  __device__ __forceinline__ void wait_for([[maybe_unused]] int phase) {
    if constexpr (is_hopper_or_later) {
      asm volatile("{ .reg .pred over; again: mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1; "
                   "@!over bra again; }" ::"r"(shared_address(this)),
                   "r"(phase & 1)
                   : "memory");
    }
  }

  /// Has TMA bring the box at (x, y).
  __device__ __forceinline__ void fetch([[maybe_unused]] void* to, [[maybe_unused]] const void* tensor_map,
                                        [[maybe_unused]] int x, [[maybe_unused]] int y) {
    if constexpr (is_hopper_or_later) {
      asm volatile(
          "cp.async.bulk.tensor.2d." STENCILSIM_COPY_DESTINATION
          ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
          "l"(tensor_map), "r"(x), "r"(y), "r"(shared_address(this))
          : "memory");
    }
  }

 private:
  [[maybe_unused]] std::uint64_t state_;
};

/// Puts this thread's stores to shared memory before what TMA does there later. A barrier alone does not.
__device__ __forceinline__ void order_before_fetching() {
  if constexpr (is_hopper_or_later) asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

template <int Bytes>
using Bits = std::conditional_t<Bytes == 16, uint4, std::conditional_t<Bytes == 8, uint2, unsigned>>;

template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Fields go past the first-level cache, which then keeps the tables that every step reads.
template <class Word>
__device__ __forceinline__ Word load_past_cache(const void* from) {
  return same_bits<Word>(__ldcg(static_cast<const Bits<sizeof(Word)>*>(from)));
}
template <class Word>
__device__ __forceinline__ void store_past_cache(void* to, Word word) {
  __stcg(static_cast<Bits<sizeof(Word)>*>(to), same_bits<Bits<sizeof(Word)>>(word));
}

/// Reads what no kernel writes, so the compiler may do it once before a loop.
template <class Entry>
__device__ __forceinline__ Entry load_unchanging(const Entry* from) {
  return same_bits<Entry>(__ldg(reinterpret_cast<const Bits<sizeof(Entry)>*>(from)));
}

// The next two hide a value from the optimiser, so that what follows from it is worked out where it is used.
// The compiler would otherwise do so once, before a loop, and then spill the result for lack of registers.
template <class Integer>
__device__ __forceinline__ Integer afresh(Integer value) {
  asm volatile("" : "+r"(value));
  return value;
}
__device__ __forceinline__ void pin(float& value) { asm volatile("" : "+f"(value)); }
__device__ __forceinline__ void pin(double& value) { asm volatile("" : "+d"(value)); }
/// Has the optimiser take an address as it is, and not take it apart to add an offset.
template <class Value>
__device__ __forceinline__ Value* as_a_whole(Value* address) {
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return address;
}

/// An address in main memory plus count·bytes, in one instruction. The optimiser would take three or four.
template <class Value>
__device__ __forceinline__ Value* displaced(Value* address, unsigned count, unsigned bytes) {
  // ptxas joins these two, whereas it would split a mad.wide.
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0; mad.lo.cc.u32 low, %1, %2, low; "
      "madc.hi.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
      : "+l"(address)
      : "r"(count), "r"(bytes));
  __builtin_assume(__isGlobal(address));
  return address;
}

__device__ __forceinline__ unsigned this_thread() {
  unsigned thread = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
  return thread;
}

/// Shows the compiler that a value is the same for a whole warp. It would otherwise prepare for the lanes to
/// part, at the cost of registers and code.
__device__ __forceinline__ unsigned uniform(unsigned value) { return __shfl_sync(~0U, value, 0); }

/// Whole warps call this.
__device__ __forceinline__ int most_in_warp(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0U, value);
#else
  for (int distance = 16; distance > 0; distance /= 2)
    value = max(value, __shfl_xor_sync(~0U, value, distance));
  return value;
#endif
}

/// Copies from main memory, by await_copies() at the latest. From Ampere on, a copy to shared memory takes no
/// register and does not wait.
template <int Bytes, bool StaysInCache = false>
__device__ __forceinline__ void copy_later(void* to, const void* from,
                                           [[maybe_unused]] bool is_shared = true) {
#if __CUDA_ARCH__ >= 800
  if (is_shared) {
    // Only the widest copies can go past the first-level cache.
    if constexpr (Bytes == 16 && !StaysInCache) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from));
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared_address(to)), "l"(from),
                   "n"(Bytes));
    }
    return;
  }
#endif
  *static_cast<Bits<Bytes>*>(to) = __ldcg(static_cast<const Bits<Bytes>*>(from));
}

/// Waits for this thread's own copies.
__device__ __forceinline__ void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#else
  asm volatile("" ::: "memory");
#endif
}

/// Keeps the compiler from moving a load or a store past this point.
__device__ __forceinline__ void order_memory() { asm volatile("" ::: "memory"); }

/// The thread's copies since the last call form a group.
__device__ __forceinline__ void close_group_of_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

template <int Latest>
__device__ __forceinline__ void await_all_groups_but() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Latest));
#endif
  order_memory();
}

/// A barrier for the block's first threads, in whole warps.
__device__ __forceinline__ void sync_first_threads(int count) {
  asm volatile("bar.sync 1, %0;" ::"r"(count) : "memory");
}

/// All that the block wrote before its last barrier can be seen by whoever sees the count.
__device__ __forceinline__ void announce(unsigned* counter, unsigned count) {
  asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(counter), "r"(count) : "memory");
}

/// The counter may have wrapped around.
__device__ __forceinline__ bool has_reached(const unsigned* counter, unsigned count) {
  unsigned seen = 0;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
  return static_cast<int>(seen - count) >= 0;
}

}  // namespace stencilsim::cuda
