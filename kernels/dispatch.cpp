#include "kernels/dispatch.hpp"

#include "kernels/cpu/host_device.hpp"
#include "kernels/cuda/open_gpu.hpp"

namespace stencilsim {

std::unique_ptr<Device> open_device(DeviceKind kind, const DeviceOptions& options, int gpu) {
  if (kind != DeviceKind::cuda) return cpu::open_host(kind, options);
  if constexpr (built_with_cuda) {
    return cuda::open_gpu(gpu, options);
  } else {
    throw DeviceError("this program was built without CUDA; to use a GPU, install nvcc and build it again "
                      "with -DSTENCILSIM_CUDA=ON");
  }
}

Hindrances hindrances_on(Device& device) {
  if (device.kind() != DeviceKind::cuda) return {};
  if constexpr (built_with_cuda) return cuda::hindrances_on(device);
  return {};
}

int count_gpus() {
  if constexpr (built_with_cuda) return cuda::count_gpus();
  return 0;
}

}  // namespace stencilsim
