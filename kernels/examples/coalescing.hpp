// Counts what one load or store of a kernel costs, from its indexing function. It needs no GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>

namespace coalescing {

inline constexpr int warp_lanes = 32;
inline constexpr int sector_bytes = 32;
inline constexpr int line_bytes = 128;
inline constexpr int banks = 32;
inline constexpr int bank_bytes = 4;

struct Dimensions {
  int x = 1;
  int y = 1;
  int z = 1;

  [[nodiscard]] int count() const { return x * y * z; }
  /// The coordinates of the n-th point, with x varying fastest.
  [[nodiscard]] Dimensions coordinates(int n) const { return {n % x, n / x % y, n / x / y}; }
};

struct LaunchShape {
  Dimensions blocks;
  Dimensions threads;
};

/// The element that a thread accesses. Empty if the thread is inactive.
using Index = std::optional<std::int64_t>;

/// The cost of one access, summed over all warps.
struct Traffic {
  /// The number of warps with an active thread.
  std::int64_t requests = 0;
  // The sectors and cache lines that are touched, if the array is in global memory.
  std::int64_t sectors = 0;
  std::int64_t lines = 0;
  /// The extra passes that bank conflicts cause, if the array is in shared memory.
  std::int64_t bank_conflicts = 0;

  bool operator==(const Traffic&) const = default;
};

/// Adds the cost of one warp's access. The array is taken to start on a cache line.
inline void add_warp(Traffic& traffic, const std::array<Index, warp_lanes>& lanes, int element_bytes) {
  std::set<std::int64_t> sectors;
  std::set<std::int64_t> lines;
  // Wide elements are served half or a quarter of a warp at a time.
  const int group = std::min(warp_lanes, banks * bank_bytes / element_bytes);
  for (int first = 0; first < warp_lanes; first += group) {
    // Threads that want the same word share one pass.
    std::set<std::int64_t> words;
    for (int lane = first; lane < first + group; ++lane) {
      if (!lanes[lane]) continue;
      const std::int64_t address = *lanes[lane] * element_bytes;
      sectors.insert(address / sector_bytes);
      lines.insert(address / line_bytes);
      for (int byte = 0; byte < element_bytes; byte += bank_bytes)
        words.insert((address + byte) / bank_bytes);
    }
    std::array<int, banks> passes{};
    for (const std::int64_t word : words) ++passes[word % banks];
    traffic.bank_conflicts += std::max(0, std::ranges::max(passes) - 1);
  }
  traffic.requests += sectors.empty() ? 0 : 1;
  traffic.sectors += std::ssize(sectors);
  traffic.lines += std::ssize(lines);
}

/// Counts the traffic of a launch. `index_of(block, thread)` takes two Dimensions, like blockIdx and
/// threadIdx, and returns an Index.
template <class IndexOf>
Traffic count_traffic(LaunchShape launch, int element_bytes, const IndexOf& index_of) {
  if (element_bytes < 1 || 16 % element_bytes != 0)
    throw std::invalid_argument("one access moves 1, 2, 4, 8 or 16 bytes");
  Traffic traffic;
  for (int block = 0; block < launch.blocks.count(); ++block) {
    for (int first = 0; first < launch.threads.count(); first += warp_lanes) {
      std::array<Index, warp_lanes> lanes;
      for (int lane = 0; lane < std::min(warp_lanes, launch.threads.count() - first); ++lane) {
        lanes[lane] = index_of(launch.blocks.coordinates(block), launch.threads.coordinates(first + lane));
        if (lanes[lane].value_or(0) < 0) throw std::out_of_range("a thread's index is negative");
      }
      add_warp(traffic, lanes, element_bytes);
    }
  }
  return traffic;
}

}  // namespace coalescing
