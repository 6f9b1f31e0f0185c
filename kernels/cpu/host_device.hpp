#pragma once

#include <memory>

#include "kernels/core/device.hpp"

namespace stencilsim::cpu {

/// Main memory, for the cpu and the reference engines.
std::unique_ptr<Device> open_host(DeviceKind kind, DeviceOptions options);

}  // namespace stencilsim::cpu
