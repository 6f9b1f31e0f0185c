// Compiles a loop for each width of vector and picks one at run time, unless STENCILSIM_BASELINE_ONLY is set.
#pragma once

#include "kernels/core/device.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim::cpu {

inline InstructionSet best_instruction_set() {
#if defined(__x86_64__) && !defined(STENCILSIM_BASELINE_ONLY)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return InstructionSet::baseline;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512dq")
             ? InstructionSet::avx512
             : InstructionSet::avx2;
#else
  return InstructionSet::baseline;
#endif
}

// Everything is inlined into these wrappers. With -m flags instead, the linker would keep one copy of each
// template, for an arbitrary instruction set.
template <class Body>
[[gnu::flatten]] void run_baseline(const Body& body) {
  body();
}

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_avx2(const Body& body) {
  body();
}

template <class Body>
[[gnu::target("avx512f,avx512vl,avx512dq,avx2,fma"), gnu::flatten]] void run_avx512(const Body& body) {
  body();
}
#endif

template <class Body>
void run_with([[maybe_unused]] InstructionSet set, const Body& body) {
#if defined(__x86_64__) && !defined(STENCILSIM_BASELINE_ONLY)
  if (set == InstructionSet::avx512) return run_avx512(body);
  if (set == InstructionSet::avx2) return run_avx2(body);
#endif
  run_baseline(body);
}

}  // namespace stencilsim::cpu
