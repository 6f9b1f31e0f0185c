#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace stencilsim::cpu {

/// Treats denormals as zero on this thread, for a scope. The front of a wave is full of them, and each would
/// cost a hundred cycles.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(mode()) { set_mode(saved_ | flush_bits); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { set_mode(saved_); }

 private:
#if defined(__x86_64__)
  static constexpr unsigned flush_bits = 0x8040;
  static unsigned mode() { return _mm_getcsr(); }
  static void set_mode(unsigned mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
  static constexpr unsigned flush_bits = 1U << 24;
  static unsigned mode() { return __builtin_aarch64_get_fpcr(); }
  static void set_mode(unsigned mode) { __builtin_aarch64_set_fpcr(mode); }
#else
#error "stencilsim runs on x86-64 and AArch64"
#endif

  unsigned saved_;
};

}  // namespace stencilsim::cpu
