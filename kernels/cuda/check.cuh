#pragma once

#include <cuda_runtime.h>

#include <string>

#include "kernels/core/device.hpp"

namespace stencilsim::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  // A failure also stays behind as the last error, where the next launch would find it.
  static_cast<void>(cudaGetLastError());
  const std::string message = std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw DeviceError(message);
}

/// Like check(), for destructors, which cannot throw. A broken context fails the next checked call too.
inline void check_on_release(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace stencilsim::cuda
