#include "kernels/cuda/driver.cuh"

#include <string>

namespace stencilsim::cuda {

void* find_in_driver(const char* name) {
  void* function = nullptr;
  cudaDriverEntryPointQueryResult found{};
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault, &found),
        "looking into the driver");
#else
  check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, &found), "looking into the driver");
#endif
  if (found != cudaDriverEntryPointSuccess)
    throw DeviceError(std::string("the NVIDIA driver is too old: it lacks ") + name);
  return function;
}

void check(CUresult status, const char* doing) {
  if (status == CUDA_SUCCESS) return;
  const char* reason = nullptr;
  STENCILSIM_DRIVER(cuGetErrorString)(status, &reason);
  const std::string message =
      std::string("CUDA failed while ") + doing + ": " + (reason != nullptr ? reason : "unknown error");
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
  throw DeviceError(message);
}

}  // namespace stencilsim::cuda
