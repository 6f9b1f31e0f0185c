// The grid's cache lines that a sweep is about to load and store. A core has few misses in flight, so a burst
// of prefetches would stall it. Instead, the sweep's loops prefetch one line in each of their turns.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace stencilsim::cpu {

/// Evenly spaced cache lines, by their addresses.
struct LineRun {
  std::uintptr_t next;
  std::uintptr_t last;
  std::uintptr_t stride;

  /// Stays at the last line, which is cheaper than a branch.
  void fetch_one() {
    __builtin_prefetch(reinterpret_cast<const void*>(next), 0, 2);  // NOLINT(performance-no-int-to-ptr)
    next = std::min(next + stride, last);
  }
};

class FetchList {
 public:
  void clear() { runs_.clear(); }
  void add(const void* first, int count, int stride_bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(first);
    const auto stride = static_cast<std::uintptr_t>(stride_bytes);
    runs_.push_back({address, address + (count - 1) * stride, stride});
  }

  /// Takes as many lines off the list as a loop of so many turns will fetch.
  [[nodiscard]] LineRun take(int turns) {
    if (runs_.empty()) {
      const auto cached = reinterpret_cast<std::uintptr_t>(this);
      return {cached, cached, 0};
    }
    const LineRun run = runs_.back();
    runs_.back().next += turns * run.stride;
    if (runs_.back().next > run.last) runs_.pop_back();
    return run;
  }

 private:
  std::vector<LineRun> runs_;
};

}  // namespace stencilsim::cpu
