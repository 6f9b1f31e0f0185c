#pragma once

#include <memory>

#include "kernels/core/device.hpp"

namespace stencilsim::cuda {

std::unique_ptr<Device> open_gpu(int index, const DeviceOptions& options);

std::vector<std::string> hindrances_on(Device& gpu, int value_bytes);

int count_gpus();

}  // namespace stencilsim::cuda
