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
template <class Job, class... Arguments>
[[gnu::flatten]] void run_baseline(Arguments... arguments) {
  Job::template run<16>(arguments...);
}

#ifdef __x86_64__
template <class Job, class... Arguments>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_avx2(Arguments... arguments) {
  Job::template run<32>(arguments...);
}

template <class Job, class... Arguments>
[[gnu::target("avx512f,avx512vl,avx512dq,avx2,fma"), gnu::flatten]] void run_avx512(Arguments... arguments) {
  Job::template run<64>(arguments...);
}
#endif

/// Job::run<the bytes of a vector>(arguments...), as compiled for an instruction set.
template <class Job, class... Arguments>
auto compiled_for([[maybe_unused]] InstructionSet set) -> void (*)(Arguments...) {
#if defined(__x86_64__) && !defined(STENCILSIM_BASELINE_ONLY)
  if (set == InstructionSet::avx512) return run_avx512<Job, Arguments...>;
  if (set == InstructionSet::avx2) return run_avx2<Job, Arguments...>;
#endif
  return run_baseline<Job, Arguments...>;
}

struct CallBody {
  template <int VectorBytes, class Body>
  static void run(const Body& body) {
    body();
  }
};

template <class Body>
void run_with(InstructionSet set, const Body& body) {
  compiled_for<CallBody, const Body&>(set)(body);
}

}  // namespace stencilsim::cpu
