#pragma once

#include <memory>

#include "kernels/core/device.hpp"

namespace stencilsim::cuda {

std::unique_ptr<Device> open_gpu(int index, const DeviceOptions& options);

int count_gpus();

}  // namespace stencilsim::cuda
