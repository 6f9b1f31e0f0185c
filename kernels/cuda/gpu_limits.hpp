#pragma once

#include <array>
#include <cstdint>

namespace stencilsim::cuda {

/// Names a card alike in every process, whatever number the card has there.
using GpuUuid = std::array<char, 16>;

struct GpuLimits {
  int capability_major;
  int capability_minor;
  int multiprocessors;
  int threads_per_multiprocessor;
  int registers_per_multiprocessor;
  int threads_per_block;
  int shared_bytes_per_block;
  int cache_bytes;
  std::int64_t memory_bytes;
  /// How many times slower float64 is than float32.
  int float64_slowness;
  int copy_engines;
  GpuUuid uuid;
};

/// `index` counts the visible GPUs from 0.
GpuLimits limits_of_gpu(int index);

}  // namespace stencilsim::cuda
