// The few things that code shared by the host and the GPU needs.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __CUDACC__
#define STENCILSIM_INLINE __host__ __device__ __forceinline__
#else
#define STENCILSIM_INLINE [[gnu::always_inline]] inline
#endif

#ifdef __clang__
#define STENCILSIM_INDEPENDENT_ITERATIONS
#else
#define STENCILSIM_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

#ifdef __CUDA_ARCH__
// Keeps a GPU from unrolling the loop that follows, which would push a tile's cells out of the registers.
#define STENCILSIM_FEW_REGISTERS _Pragma("unroll 1")
// Lets a GPU load for several turns of the loop that follows, before it waits for the first.
#define STENCILSIM_LOADS_AHEAD _Pragma("unroll 4")
#else
#define STENCILSIM_FEW_REGISTERS
#define STENCILSIM_LOADS_AHEAD
#endif

namespace stencilsim {

/// a·b + c with one rounding. Contraction is off everywhere, so this is the only way to get it.
template <class Real>
STENCILSIM_INLINE Real fused(Real a, Real b, Real c) {
  if constexpr (std::is_same_v<Real, float>) {
    return ::fmaf(a, b, c);
  } else {
    return ::fma(a, b, c);
  }
}

/// An integer as wide as Real. A field may carry these in place of numbers, since engines only move them.
template <class Real>
using Tag = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class Real>
STENCILSIM_INLINE Tag<Real> tag_in(Real carrier) {
  Tag<Real> tag = 0;
  memcpy(&tag, &carrier, sizeof tag);
  return tag;
}

template <class Real>
STENCILSIM_INLINE Real carrying(Tag<Real> tag) {
  Real carrier = 0;
  memcpy(&carrier, &tag, sizeof tag);
  return carrier;
}

/// The same as ?:, of which g++ would make a branch around loads or stores, and then no vector code.
template <class Real>
STENCILSIM_INLINE Real either(bool takes_first, Real first, Real second) {
#ifdef __CUDA_ARCH__
  return takes_first ? first : second;
#else
  const Tag<Real> mask = -Tag<Real>{takes_first};
  return carrying<Real>((tag_in(first) & mask) | (tag_in(second) & ~mask));
#endif
}

/// Reads what no kernel writes. A GPU then reads it once for all its uses, which __ldg() would prevent.
STENCILSIM_INLINE std::int32_t unchanging(const std::int32_t& value) {
#ifdef __CUDA_ARCH__
  std::int32_t found = 0;
  asm("ld.global.nc.s32 %0, [%1];" : "=r"(found) : "l"(&value));
  return found;
#else
  return value;
#endif
}

/// The remainder in [0, period), for any sign and size of i.
STENCILSIM_INLINE constexpr int wrapped(int i, int period) {
  if (i >= 0 && i < period) return i;
  const int remainder = i % period;
  return remainder < 0 ? remainder + period : remainder;
}

template <class Integer>
STENCILSIM_INLINE constexpr Integer ceil_div(Integer a, Integer b) {
  return (a + b - 1) / b;
}

template <class Integer>
STENCILSIM_INLINE constexpr Integer round_up(Integer a, Integer multiple) {
  return ceil_div(a, multiple) * multiple;
}

/// The numbers in [0, Count) that pass a test, which is a lambda without captures.
template <int Count, class Test>
struct Chosen {
  int count = 0;
  int numbers[Count + 1]{};

  constexpr Chosen() {
    for (int i = 0; i < Count; ++i) {
      if (Test{}(i)) numbers[count++] = i;
    }
  }
};

template <int Count, class Test>
inline constexpr Chosen<Count, Test> chosen{};

template <int Count, class Test, int... I>
auto sequence_of_chosen(std::integer_sequence<int, I...>)
    -> std::integer_sequence<int, chosen<Count, Test>.numbers[I]...>;

#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <int... I, class Body>
STENCILSIM_INLINE constexpr void for_constants(std::integer_sequence<int, I...> /*numbers*/,
                                               [[maybe_unused]] const Body& body) {
  (body.template operator()<I>(), ...);
}

/// Calls body.operator()<I>() for I in [0, Count), so that I is a constant inside it.
template <int Count, class Body>
STENCILSIM_INLINE constexpr void for_constants(const Body& body) {
  for_constants(std::make_integer_sequence<int, Count>{}, body);
}

/// The same for those that pass a test. An `if constexpr` in the body would compile a function for each of
/// the others too, and a rule's many fields would then take twice as long to build.
template <int Count, class Test, class Body>
STENCILSIM_INLINE constexpr void for_constants(Test /*test*/, const Body& body) {
  using Places = std::make_integer_sequence<int, chosen<Count, Test>.count>;
  for_constants(decltype(sequence_of_chosen<Count, Test>(Places{})){}, body);
}

}  // namespace stencilsim
