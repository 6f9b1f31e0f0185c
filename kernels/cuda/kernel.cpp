#include "kernels/cuda/kernel.cuh"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "kernels/cuda/driver.cuh"

namespace stencilsim::cuda {

bool Kernel::has_tma() const {
  cudaFuncAttributes attributes{};
  if (loaded_ != nullptr) {
    check(
        STENCILSIM_DRIVER(cuFuncGetAttribute)(&attributes.ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION, loaded_),
        "preparing a kernel");
  } else {
    check(cudaFuncGetAttributes(&attributes, compiled_), "preparing a kernel");
  }
  return attributes.ptxVersion >= 90;
}

void Kernel::allow_shared_bytes(int bytes) const {
  if (loaded_ != nullptr) {
    check(STENCILSIM_DRIVER(cuFuncSetAttribute)(loaded_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                bytes),
          "preparing a kernel");
  } else {
    check(cudaFuncSetAttribute(compiled_, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
          "preparing a kernel");
  }
}

void Kernel::launch(const Gpu& gpu, dim3 blocks, dim3 threads, std::initializer_list<const void*> arguments,
                    std::size_t shared_bytes) const {
  void** const list = const_cast<void**>(arguments.begin());
  if (loaded_ == nullptr)
    return check(cudaLaunchKernel(compiled_, blocks, threads, list, shared_bytes, gpu.stream()),
                 "launching a kernel");
  static const auto launch_loaded = STENCILSIM_DRIVER(cuLaunchKernel);
  gpu.make_current();
  check(launch_loaded(loaded_, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                      static_cast<unsigned>(shared_bytes), gpu.stream(), list, nullptr),
        "launching a kernel");
}

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return name.get();
}

}  // namespace stencilsim::cuda
