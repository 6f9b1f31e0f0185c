// Baseline kernels to time beside the engines. Each factory sets up fields that are not zero, and returns a
// function that runs the kernel once on the device.
#pragma once

#include <cstddef>
#include <functional>

#include "kernels/core/device.hpp"

namespace stencilsim {

using Work = std::function<void()>;

/// One TM step on side × side cells, without an absorber, as one pass for E and one for H.
template <class Real>
Work two_pass_waves(Device& device, int side);

/// One Euler step of Cahn-Hilliard, as one pass for the chemical potential and one for c.
template <class Real>
Work two_pass_mixture(Device& device, int side);

/// A copy of `bytes` within the device's memory. `bytes` must be a multiple of 64 KiB.
Work plain_copy(Device& device, std::size_t bytes);

}  // namespace stencilsim
