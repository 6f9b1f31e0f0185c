#pragma once

#include <string>

namespace stencilsim {

class Device;

/// What makes a device slower than its user would expect, in words. Each is empty if there is nothing to say.
struct Hindrances {
  std::string at_start;
  std::string in_float64;
};

Hindrances hindrances_on(Device& device);

}  // namespace stencilsim
