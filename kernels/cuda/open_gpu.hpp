#pragma once

#include <memory>

#include "kernels/core/device.hpp"
#include "kernels/core/hindrances.hpp"

namespace stencilsim::cuda {

std::unique_ptr<Device> open_gpu(int index, const DeviceOptions& options);

Hindrances hindrances_on(Device& gpu);

int count_gpus();

}  // namespace stencilsim::cuda
