// Work to time beside the engines. Each of these sets its work up on fields that are not zero, and returns a
// function that has the device do it once.
#pragma once

#include <cstddef>
#include <functional>

#include "kernels/core/device.hpp"

namespace stencilsim {

using Work = std::function<void()>;

/// A step of TM on side × side cells, without an absorber, in a pass for E and one for H.
template <class Real>
Work two_pass_waves(Device& device, int side);

/// An Euler step of Cahn-Hilliard, in a pass for the potential and one for c.
template <class Real>
Work two_pass_mixture(Device& device, int side);

/// It reads this many bytes, a multiple of 64 KiB, and writes as many.
Work plain_copy(Device& device, std::size_t bytes);

}  // namespace stencilsim
