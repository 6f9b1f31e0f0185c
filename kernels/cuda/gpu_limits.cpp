#include "kernels/cuda/gpu_limits.hpp"

#include "kernels/cuda/check.cuh"

namespace stencilsim::cuda {

GpuLimits limits_of_gpu(int index) {
  constexpr const char* doing = "reading the GPU's properties";
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, index), doing);
  int slowness = 0;
  check(cudaDeviceGetAttribute(&slowness, cudaDevAttrSingleToDoublePrecisionPerfRatio, index), doing);
  return {.capability_major = gpu.major,
          .capability_minor = gpu.minor,
          .multiprocessors = gpu.multiProcessorCount,
          .threads_per_multiprocessor = gpu.maxThreadsPerMultiProcessor,
          .registers_per_multiprocessor = gpu.regsPerMultiprocessor,
          .threads_per_block = gpu.maxThreadsPerBlock,
          .shared_bytes_per_block = static_cast<int>(gpu.sharedMemPerBlockOptin),
          .cache_bytes = gpu.l2CacheSize,
          .memory_bytes = static_cast<std::int64_t>(gpu.totalGlobalMem),
          .float64_slowness = slowness,
          .copy_engines = gpu.asyncEngineCount,
          .uuid = std::to_array(gpu.uuid.bytes)};
}

}  // namespace stencilsim::cuda
